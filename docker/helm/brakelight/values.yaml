image:
  # Where you pushed the image. A published chart names its own here.
  repository: registry.example.com/brakelight
  # The chart's appVersion if empty.
  tag: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# All serve pages. A lease in PostgreSQL gives each Kafka cluster to one of their collectors.
replicas: 2

# A Secret of yours, with DATABASE_URL and a way to sign in, such as BRAKELIGHT_PASSWORD.
# Each of its keys is a variable, which `config` can use as ${NAME}.
secretName: brakelight

# The config file, as docs/reference/configuration.md describes it. It is stored in a ConfigMap, so keep
# secrets out of it. With no cluster, Brakelight shows its demo.
config: {}
#   clusters:
#     - name: prod
#       bootstrap: [kafka:9092]
#       prometheus: { url: 'http://prometheus-operated.monitoring:9090' }

# Files to put beside the config file, by name, such as the one that `exporterRules` names.
files: {}

strimzi:
  # A Strimzi cluster in this namespace. The chart then adds a KafkaUser that may only describe,
  # and mounts its certificate at /user and the cluster's CA at /cluster-ca.
  cluster: ''
  apiVersion: kafka.strimzi.io/v1

service:
  type: ClusterIP
  port: 80

ingress:
  # An Ingress is made if this is set, and `config.publicUrl` then defaults to it.
  host: ''
  className: ''
  tlsSecretName: ''
  annotations: {}

resources:
  requests: { cpu: 250m, memory: 512Mi }
  limits: { memory: 1Gi }

# These go into the pod or its container as they stand.
env: []
volumes: []
volumeMounts: []
serviceAccountName: ''
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
