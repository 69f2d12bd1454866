apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "brakelight.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "brakelight.selector" . | nindent 6 }}
