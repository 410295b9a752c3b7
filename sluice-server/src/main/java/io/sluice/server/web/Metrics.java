package io.sluice.server.web;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Unit;
import io.sluice.engine.Monitor;
import io.sluice.engine.activity.LoggedQuery;
import io.sluice.plan.catalog.NodeStatus;
import io.sluice.plan.catalog.QueryStatus;
import io.sluice.plan.catalog.SessionStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// What Prometheus reads. None of it names a user, a table or a statement. Thread-safe.
final class Metrics implements Consumer<LoggedQuery> {
  private final PrometheusRegistry lasting = ofProcess();
  private final Counter statements =
      Counter.builder()
          .name("sluice_statements_total")
          .help("Statements that have ended")
          .labelNames("state")
          .withoutExemplars()
          .register(lasting);
  private final Counter rows =
      Counter.builder()
          .name("sluice_statement_rows_total")
          .help("Rows that they gave or wrote")
          .withoutExemplars()
          .register(lasting);
  private final Counter spilled =
      Counter.builder()
          .name("sluice_spilled_bytes_total")
          .help("What they wrote to temporary files, on all nodes")
          .withoutExemplars()
          .register(lasting);
  private final Histogram durations =
      Histogram.builder()
          .name("sluice_statement_duration_seconds")
          .help("How long they took")
          .classicOnly()
          .classicUpperBounds(
              0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
          .withoutExemplars()
          .register(lasting);

  Metrics() {
    Stream.of(QueryStatus.State.values())
        .filter(QueryStatus.State::hasEnded)
        .forEach(state -> statements.initLabelValues(state.label()));
  }

  static PrometheusRegistry ofProcess() {
    PrometheusRegistry registry = new PrometheusRegistry();
    JvmMemoryMetrics.builder().register(registry);
    JvmGarbageCollectorMetrics.builder().register(registry);
    ProcessMetrics.builder().register(registry);
    return registry;
  }

  @Override
  public void accept(LoggedQuery ended) {
    statements.labelValues(ended.state().label()).inc();
    rows.inc(ended.rows());
    spilled.inc(ended.spilledBytes());
    durations.observe(Unit.nanosToSeconds(ended.nanos()));
  }

  Reply scrape(Monitor monitor) throws IOException {
    return reply(lasting, present(monitor));
  }

  static Reply reply(PrometheusRegistry lasting, PrometheusRegistry present) throws IOException {
    MetricSnapshots.Builder all = MetricSnapshots.builder();
    lasting.scrape().forEach(all::metricSnapshot);
    present.scrape().forEach(all::metricSnapshot);
    PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    writer.write(body, all.build());
    return new Reply(200, writer.getContentType(), body.toByteArray(), Map.of());
  }

  /// Made afresh, so that a node that has left leaves nothing behind.
  private static PrometheusRegistry present(Monitor monitor) {
    PrometheusRegistry registry = new PrometheusRegistry();
    Monitor.Load load = monitor.load();
    Gauge active =
        gauge(registry, "sluice_statements_active", "Statements that have not ended", "state");
    Stream.of(QueryStatus.State.values())
        .filter(state -> !state.hasEnded())
        .forEach(
            state ->
                active
                    .labelValues(state.label())
                    .set(load.statements().getOrDefault(state, 0L).doubleValue()));
    Gauge sessions = gauge(registry, "sluice_sessions", "Open sessions", "state");
    for (SessionStatus.State state : SessionStatus.State.values()) {
      sessions
          .labelValues(state.label())
          .set(load.sessions().getOrDefault(state, 0L).doubleValue());
    }
    addMemory(registry, load.usedBytes(), load.limitBytes());
    Gauge up =
        gauge(
            registry,
            "sluice_node_up",
            "1 for a node that is up, and 0 for one that is down",
            "node",
            "role");
    Gauge shards = gauge(registry, "sluice_node_shards", "Shards that a data node serves", "node");
    for (NodeStatus node : monitor.nodes()) {
      up.labelValues(node.name(), node.role()).set(node.isUp() ? 1 : 0);
      if (!node.isCoordinator()) {
        shards.labelValues(node.name()).set(node.shards());
      }
    }
    return registry;
  }

  static void addMemory(PrometheusRegistry registry, long usedBytes, long limitBytes) {
    gauge(registry, "sluice_memory_used_bytes", "What counts against memory_limit in this process")
        .set((double) usedBytes);
    gauge(registry, "sluice_memory_limit_bytes", "The setting memory_limit")
        .set((double) limitBytes);
  }

  static Gauge gauge(PrometheusRegistry registry, String name, String help, String... labels) {
    return Gauge.builder()
        .name(name)
        .help(help)
        .labelNames(labels)
        .withoutExemplars()
        .register(registry);
  }
}
