# Adds three brokers, a controller and load to compose.yml, to try Brakelight on.
x-node: &node
  build:
    context: .
    dockerfile: kafka/Dockerfile

x-settings: &settings
  CLUSTER_ID: YnJha2VsaWdodC10cmlhbA
  KAFKA_HEAP_OPTS: -Xms256m -Xmx512m
  KAFKA_LOG_DIRS: /var/lib/kafka/data
  KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
  KAFKA_CONTROLLER_QUORUM_VOTERS: 100@controller:9093
  KAFKA_DEFAULT_REPLICATION_FACTOR: 3
  KAFKA_MIN_INSYNC_REPLICAS: 2

x-broker-settings: &broker-settings
  <<: *settings
  KAFKA_PROCESS_ROLES: broker
  KAFKA_OPTS: -javaagent:/opt/kafka/jmx-exporter.jar=7071:/opt/kafka/jmx-exporter.yml
  KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 3
  # The load never ends, so only a little of it is kept.
  KAFKA_LOG_SEGMENT_BYTES: 33554432
  KAFKA_LOG_RETENTION_BYTES: 134217728
  KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS: 30000

services:
  brakelight:
    environment:
      BRAKELIGHT_NAME: trial
      BRAKELIGHT_BOOTSTRAP: kafka-1:9092,kafka-2:9092,kafka-3:9092
      BRAKELIGHT_METRICS: http://{host}:7071/metrics

  controller:
    <<: *node
    environment:
      <<: *settings
      KAFKA_NODE_ID: 100
      KAFKA_PROCESS_ROLES: controller
      KAFKA_LISTENERS: CONTROLLER://controller:9093

  kafka-1:
    <<: *node
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 1
      KAFKA_LISTENERS: PLAINTEXT://kafka-1:9092

  kafka-2:
    <<: *node
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 2
      KAFKA_LISTENERS: PLAINTEXT://kafka-2:9092

  kafka-3:
    <<: *node
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 3
      KAFKA_LISTENERS: PLAINTEXT://kafka-3:9092

  load:
    <<: *node
    command: [bash, /opt/kafka/load.sh, 'kafka-1:9092,kafka-2:9092,kafka-3:9092']
    init: true
    restart: unless-stopped
    environment:
      KAFKA_HEAP_OPTS: -Xmx192m
    depends_on: [controller, kafka-1, kafka-2, kafka-3]
