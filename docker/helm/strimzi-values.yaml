# Reads the Strimzi cluster `my-cluster` over mutual TLS. See docs/reference/installing.md.
strimzi:
  cluster: my-cluster
config:
  clusters:
    - name: my-cluster
      bootstrap: [my-cluster-kafka-bootstrap:9093]
      metrics: ['http://{host}:9404/metrics']
      # ID=URL for each controller.
      controllerMetrics:
        - 100=http://my-cluster-controllers-100.my-cluster-kafka-brokers:9404/metrics
        - 101=http://my-cluster-controllers-101.my-cluster-kafka-brokers:9404/metrics
        - 102=http://my-cluster-controllers-102.my-cluster-kafka-brokers:9404/metrics
      tls:
        caFile: /cluster-ca/ca.crt
        certFile: /user/user.crt
        keyFile: /user/user.key
