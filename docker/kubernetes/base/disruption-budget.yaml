apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: brakelight
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: brakelight
