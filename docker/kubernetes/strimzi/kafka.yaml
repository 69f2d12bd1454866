# On a cluster that you already run, `metricsConfig` and a TLS listener are all that matter here.
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: my-cluster
spec:
  kafka:
    metricsConfig:
      type: jmxPrometheusExporter
      valueFrom:
        configMapKeyRef: { name: brakelight-exporter-rules, key: jmx-exporter.yml }
    listeners:
      - { name: tls, port: 9093, type: internal, tls: true, authentication: { type: tls } }
    authorization: { type: simple }
    config:
      default.replication.factor: 3
      min.insync.replicas: 2
  entityOperator:
    userOperator: {}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: brokers
  labels:
    strimzi.io/cluster: my-cluster
spec:
  roles: [broker]
  replicas: 3
  storage: { type: persistent-claim, size: 20Gi }
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: controllers
  labels:
    strimzi.io/cluster: my-cluster
  annotations:
    # Known ids, for `controllerMetrics` in brakelight.yml.
    strimzi.io/next-node-ids: '[100-102]'
spec:
  roles: [controller]
  replicas: 3
  storage: { type: persistent-claim, size: 5Gi }
