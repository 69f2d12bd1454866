{{- if .Values.strimzi.cluster }}
# It may describe, and nothing else: it cannot read a record.
apiVersion: {{ .Values.strimzi.apiVersion }}
kind: KafkaUser
metadata:
  name: {{ include "brakelight.name" . }}-reader
  namespace: {{ .Release.Namespace | quote }}
  labels:
    strimzi.io/cluster: {{ .Values.strimzi.cluster | quote }}
spec:
  authentication: { type: tls }
  authorization:
    type: simple
    acls:
      - { resource: { type: cluster }, operations: [Describe, DescribeConfigs] }
      - { resource: { type: topic, name: '*' }, operations: [Describe, DescribeConfigs] }
      - { resource: { type: group, name: '*' }, operations: [Describe] }
{{- end }}
