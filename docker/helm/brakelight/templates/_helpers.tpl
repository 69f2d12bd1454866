{{- define "brakelight.name" -}}
{{- ternary .Release.Name (printf "%s-brakelight" .Release.Name) (contains "brakelight" .Release.Name) | trunc 56 | trimSuffix "-" -}}
{{- end -}}

{{- define "brakelight.selector" -}}
app.kubernetes.io/name: brakelight
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "brakelight.metadata" -}}
name: {{ include "brakelight.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "brakelight.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "brakelight.config" -}}
{{- $config := deepCopy .Values.config -}}
{{- with .Values.ingress -}}
{{- if and .host (not $config.publicUrl) -}}
{{- $_ := set $config "publicUrl" (printf "%s://%s" (ternary "http" "https" (empty .tlsSecretName)) .host) -}}
{{- end -}}
{{- end -}}
{{- toYaml $config -}}
{{- end -}}
