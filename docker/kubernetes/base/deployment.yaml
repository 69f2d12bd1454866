apiVersion: apps/v1
kind: Deployment
metadata:
  name: brakelight
  labels:
    app.kubernetes.io/name: brakelight
spec:
  # Both serve pages. A lease in PostgreSQL gives each Kafka cluster to one of their collectors.
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: brakelight
  template:
    metadata:
      labels:
        app.kubernetes.io/name: brakelight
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
              app.kubernetes.io/name: brakelight
      containers:
        - name: brakelight
          image: brakelight
          args: [serve, --config, /etc/brakelight/brakelight.yml]
          envFrom:
            - secretRef: { name: brakelight }
          env:
            # Named, so that a pod without it does not start on a database of its own.
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: brakelight, key: DATABASE_URL }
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
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/brakelight, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: config
          configMap: { name: brakelight }
        - name: tmp
          emptyDir: {}
