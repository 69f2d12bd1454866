apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "brakelight.metadata" . | nindent 2 }}
data:
  {{- merge (dict "brakelight.yml" (printf "%s\n" (include "brakelight.config" .))) .Values.files | toYaml | nindent 2 }}
