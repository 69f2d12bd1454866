# It may describe, and nothing else: it cannot read a record.
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: brakelight-reader
  labels:
    strimzi.io/cluster: my-cluster
spec:
  authentication: { type: tls }
  authorization:
    type: simple
    acls:
      - { resource: { type: cluster }, operations: [Describe, DescribeConfigs] }
      - { resource: { type: topic, name: '*' }, operations: [Describe, DescribeConfigs] }
      - { resource: { type: group, name: '*' }, operations: [Describe] }
