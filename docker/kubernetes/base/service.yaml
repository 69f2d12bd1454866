apiVersion: v1
kind: Service
metadata:
  name: brakelight
  labels:
    app.kubernetes.io/name: brakelight
spec:
  selector:
    app.kubernetes.io/name: brakelight
  ports:
    - { name: http, port: 80, targetPort: http }
