package io.sluice.exec.query;

import io.sluice.exchange.task.Stopwatch;
import io.sluice.exchange.task.TaskGroup;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.explain.OperatorProfile;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Collects what EXPLAIN ANALYZE shows of one node. Without it, no row is counted and no clock is
/// read. Any thread may call it.
final class Profiler {
  private final QueryGraph graph;
  private final @Nullable Profiler outer;
  private final IdentityHashMap<Plan, Facts> facts = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Plan> parents = new IdentityHashMap<>();

  private static final class Facts {
    final LongAdder rows = new LongAdder();
    final LongAdder cpuNanos = new LongAdder();
    final LongAdder bytesSpilledInRounds = new LongAdder();
    final Map<String, String> details = new LinkedHashMap<>();
    final List<Map.Entry<String, LongSupplier>> counters = new ArrayList<>();
  }

  /// @param outer counts the rows, if this is for one round of its recursion
  Profiler(QueryGraph graph, @Nullable Profiler outer) {
    this.graph = graph;
    this.outer = outer;
    if (outer == null && graph.settings.isProfiled()) {
      for (Plan node : Plans.preorder(graph.root)) {
        node.inputs().forEach(input -> parents.put(input, node));
      }
    }
  }

  /// Times the tasks. The plan's root gets the time that is no other operator's.
  void watch(TaskGroup tasks) {
    if (outer != null) {
      outer.watch(tasks);
    } else if (graph.settings.isProfiled()) {
      tasks.timeTasks(factsOf(graph.root).cpuNanos);
    }
  }

  /// Counts what the node spills. A round's area is forgotten when the round ends.
  void watch(Plan node, WorkArea area) {
    if (outer == null) {
      counter(node, OperatorProfile.SPILLED_BYTES, area::spilledBytes);
    } else {
      graph.onFree(() -> outermost().factsOf(node).bytesSpilledInRounds.add(area.spilledBytes()));
    }
  }

  /// Lists these nodes even if no round comes to run them.
  void expect(List<Plan> nodes) {
    nodes.forEach(this::factsOf);
  }

  Flow counted(Plan node, Flow flow) {
    if (outer != null) {
      return outer.counted(node, flow);
    }
    if (!graph.settings.isProfiled()) {
      return flow;
    }
    Facts own = factsOf(node);
    Facts consumer = factsOf(parents.getOrDefault(node, node));
    return flow.through(
        (_, next) -> {
          // A task makes its stages from the sink backwards, so its source claims last.
          Stopwatch.claimFor(own.cpuNanos);
          return new ProfilingStage(next, own.rows, own.cpuNanos, consumer.cpuNanos);
        },
        flow.columns());
  }

  synchronized void detail(Plan node, String label, String value) {
    factsOf(node).details.put(label, value);
  }

  /// Counters of one label add up.
  synchronized void counter(Plan node, String label, LongSupplier amount) {
    factsOf(node).counters.add(Map.entry(label, amount));
  }

  synchronized List<OperatorProfile> profiles() {
    List<OperatorProfile> profiles = new ArrayList<>();
    facts.forEach(
        (node, known) -> {
          Map<String, Long> counters = new LinkedHashMap<>();
          known.counters.forEach(
              each -> counters.merge(each.getKey(), each.getValue().getAsLong(), Long::sum));
          counters.merge(
              OperatorProfile.SPILLED_BYTES, known.bytesSpilledInRounds.sum(), Long::sum);
          counters.remove(OperatorProfile.SPILLED_BYTES, 0L);
          profiles.add(
              new OperatorProfile(
                  graph.operator(node),
                  graph.services.node(),
                  known.rows.sum(),
                  known.cpuNanos.sum(),
                  known.details,
                  counters));
        });
    return profiles;
  }

  private synchronized Facts factsOf(Plan node) {
    return facts.computeIfAbsent(node, _ -> new Facts());
  }

  private Profiler outermost() {
    return outer == null ? this : outer.outermost();
  }
}
