# Strimzi writes both Secrets. The pods wait until it has.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: brakelight
spec:
  template:
    spec:
      containers:
        - name: brakelight
          volumeMounts:
            - { name: cluster-ca, mountPath: /cluster-ca, readOnly: true }
            - { name: user, mountPath: /user, readOnly: true }
      volumes:
        - name: cluster-ca
          secret: { secretName: my-cluster-cluster-ca-cert }
        - name: user
          secret: { secretName: brakelight-reader }
