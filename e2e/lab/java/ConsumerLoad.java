import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

class ConsumerLoad extends Load {
  ConsumerLoad(JsonNode spec) {
    super(spec);
  }

  @Override
  void run() {
    String topic = spec.get("topic").asText();
    long records = spec.path("records").asLong(Long.MAX_VALUE);
    Map<String, Object> properties = clientProperties();
    properties.putIfAbsent("auto.offset.reset", spec.path("from").asText("earliest"));
    if (spec.has("group")) {
      properties.put("group.id", spec.get("group").asText());
      properties.putIfAbsent("auto.commit.interval.ms", "1000");
    }
    try (var consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      clientMetrics = consumer.metrics();
      if (spec.has("group")) {
        consumer.subscribe(List.of(topic));
      } else {
        consumer.assign(consumer.partitionsFor(topic).stream()
            .map(info -> new TopicPartition(topic, info.partition())).toList());
      }
      begin();
      Pace pace = new Pace(spec.path("recordsPerSec").asDouble(0));
      for (long read = 0; read < records && !stopped; ) {
        for (var record : consumer.poll(Duration.ofMillis(200))) {
          if (!stopped) pace.await();
          succeeded(record.serializedValueSize(), System.currentTimeMillis() - record.timestamp());
          read++;
        }
      }
      end();
    }
  }
}
