apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "brakelight.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "brakelight.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "brakelight.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- /* The config file is read only at the start, so a change must replace the pods. */}}
        {{- $digest := list (include "brakelight.config" .) .Values.files | toJson | sha256sum }}
        {{- merge (dict "checksum/config" $digest) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # The Service's variables would begin with BRAKELIGHT_, like our own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "brakelight.selector" . | nindent 14 }}
      {{- range $key := list "imagePullSecrets" "serviceAccountName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $key }}
      {{- dict $key . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      containers:
        - name: brakelight
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, --config, /etc/brakelight/brakelight.yml]
          envFrom:
            - secretRef: { name: {{ .Values.secretName | quote }} }
          env:
            # Named, so that a pod without it does not start on a database of its own.
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: {{ .Values.secretName | quote }}, key: DATABASE_URL }
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: http, containerPort: 3000 }
          # Requests wait for the migration, so it gets five minutes.
          startupProbe:
            httpGet: { path: /api/health, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          # Not /api/ready: a restart would lose the polls that wait for the database.
          livenessProbe:
            httpGet: { path: /api/health, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /api/ready, port: http }
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/brakelight, readOnly: true }
            - { name: tmp, mountPath: /tmp }
            {{- if .Values.strimzi.cluster }}
            - { name: cluster-ca, mountPath: /cluster-ca, readOnly: true }
            - { name: user, mountPath: /user, readOnly: true }
            {{- end }}
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap: { name: {{ include "brakelight.name" . }} }
        - name: tmp
          emptyDir: {}
        {{- with .Values.strimzi.cluster }}
        # Strimzi writes both Secrets. The pods wait until it has.
        - name: cluster-ca
          secret: { secretName: {{ printf "%s-cluster-ca-cert" . | quote }} }
        - name: user
          secret: { secretName: {{ include "brakelight.name" $ }}-reader }
        {{- end }}
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
