import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;

/** A client that runs until it has done its records or is stopped, and counts what it saw. */
abstract class Load {
  final JsonNode spec;
  volatile boolean stopped;
  volatile Map<MetricName, ? extends Metric> clientMetrics = Map.of();

  private final Map<String, Long> errors = new HashMap<>();
  private long startedNanos = System.nanoTime();
  private long endedNanos, records, bytes;
  private double totalLatencyMs, maxLatencyMs;
  private Map<String, Double> finalMetrics;

  Load(JsonNode spec) {
    this.spec = spec;
  }

  abstract void run() throws Exception;

  void stop() {
    stopped = true;
  }

  void runToEnd() throws Exception {
    try {
      run();
    } finally {
      end();
    }
  }

  Map<String, Object> clientProperties() {
    Map<String, Object> properties = new HashMap<>();
    properties.put("bootstrap.servers", spec.get("bootstrap").asText());
    properties.put("client.id", spec.get("clientId").asText());
    properties.put("enable.metrics.push", "false");
    properties.put("metric.reporters", "");
    properties.putAll(Toolbox.strings(spec.path("properties")));
    return properties;
  }

  synchronized void begin() {
    startedNanos = System.nanoTime();
  }

  /** Called before a client closes, because closing drops its metrics. */
  synchronized void end() {
    if (finalMetrics != null) return;
    finalMetrics = readMetrics();
    endedNanos = System.nanoTime();
  }

  synchronized void succeeded(int size, double latencyMs) {
    records++;
    bytes += size;
    totalLatencyMs += latencyMs;
    maxLatencyMs = Math.max(maxLatencyMs, latencyMs);
  }

  synchronized void failed(Exception error) {
    if (!stopped) errors.merge(error.getClass().getSimpleName(), 1L, Long::sum);
  }

  synchronized Map<String, Object> progress() {
    double seconds = ((finalMetrics == null ? System.nanoTime() : endedNanos) - startedNanos) / 1e9;
    return Map.of(
        "records", records,
        "bytes", bytes,
        "seconds", seconds,
        "bytesPerSec", bytes / seconds,
        "meanLatencyMs", records == 0 ? 0 : totalLatencyMs / records,
        "maxLatencyMs", maxLatencyMs,
        "errors", new HashMap<>(errors),
        "metrics", finalMetrics == null ? readMetrics() : finalMetrics);
  }

  private Map<String, Double> readMetrics() {
    Map<String, Double> values = new HashMap<>();
    clientMetrics.forEach((name, metric) -> {
      boolean wholeClient = name.tags().size() == 1;
      if (wholeClient && metric.metricValue() instanceof Double value && Double.isFinite(value)) {
        values.put(name.name(), value);
      }
    });
    return values;
  }

  /** Spaces calls evenly. Time lost to a stall is not made up for with a burst. */
  static class Pace {
    private static final long MAX_CATCH_UP_NANOS = 250_000_000;
    private static final long MIN_SLEEP_NANOS = 2_000_000;
    private final long stepNanos;
    private long dueNanos = System.nanoTime();

    Pace(double perSec) {
      stepNanos = perSec > 0 ? (long) (1e9 / perSec) : 0;
    }

    void await() {
      if (stepNanos == 0) return;
      long now = System.nanoTime();
      if (dueNanos - now > MIN_SLEEP_NANOS) LockSupport.parkNanos(dueNanos - now);
      dueNanos = Math.max(dueNanos, now - MAX_CATCH_UP_NANOS) + stepNanos;
    }
  }
}
