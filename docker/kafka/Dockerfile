# Apache's Kafka image, with the JMX exporter, our rules and the trial's load.
FROM apache/kafka:4.3.1
ADD --chmod=644 --checksum=sha256:7d61f737fd661610ccc14aea79764faa1ea94a340cbc8f0029b3d2edea3d80c1 \
  https://repo.maven.apache.org/maven2/io/prometheus/jmx/jmx_prometheus_javaagent/1.0.1/jmx_prometheus_javaagent-1.0.1.jar \
  /opt/kafka/jmx-exporter.jar
COPY --chmod=644 jmx-exporter.yml kafka/load.sh /opt/kafka/
