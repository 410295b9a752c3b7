package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.exec.pipeline.Gate;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.JoinRouting.Role;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/// The streams of the joins whose ways are settled while the query runs.
final class JoinStreams {
  private final QueryGraph graph;
  private final StreamWiring streams;

  /// By the join, and by each of its streams.
  private final IdentityHashMap<Plan, Negotiation> negotiations = new IdentityHashMap<>();

  private boolean hasSearched;

  JoinStreams(QueryGraph graph, StreamWiring streams) {
    this.graph = graph;
    this.streams = streams;
  }

  void send(Plan.Stream stream, JoinRouting routing, Flow input) {
    negotiationOf(stream).stream(routing.role()).send(input);
  }

  Flow receive(Plan.Stream stream) {
    return negotiationOf(stream).stream(roleOf(stream)).receive();
  }

  /// Null for a join whose streams are fixed.
  @Nullable Negotiation of(Plan.Join join) {
    return isNegotiated(join) ? negotiationOf(join) : null;
  }

  /// Whether it is settled by now that no row leaves its node through the stream.
  boolean isKnownToStay(Plan.Stream stream) {
    return negotiationOf(stream).stream(roleOf(stream)).stays();
  }

  /// What a scan below the stream can wait for before it asks [#isKnownToStay]. The other streams
  /// are settled only by the rows of their own scans.
  @Nullable Gate settled(Plan.Stream stream) {
    return roleOf(stream) == Role.PROBE ? negotiationOf(stream).probeSettled() : null;
  }

  private Negotiation negotiationOf(Plan node) {
    if (!hasSearched) {
      hasSearched = true;
      Plans.preorder(graph.root).forEach(this::register);
    }
    return requireNonNull(negotiations.get(node));
  }

  private void register(Plan node) {
    if (node instanceof Plan.Stream above
        && above.routing() instanceof JoinRouting routing
        && routing.role() == Role.RESULT) {
      negotiations.put(above, add((Plan.Join) above.input(), above));
    } else if (node instanceof Plan.Join join
        && isNegotiated(join)
        && !negotiations.containsKey(join)) {
      add(join, null);
    }
  }

  private Negotiation add(Plan.Join join, Plan.@Nullable Stream above) {
    Negotiation negotiation = new Negotiation(graph, streams, join, above);
    negotiations.put(join, negotiation);
    join.inputs().forEach(input -> negotiations.put(input, negotiation));
    return negotiation;
  }

  private static boolean isNegotiated(Plan.Join join) {
    return join.left() instanceof Plan.Stream(_, _, JoinRouting routing)
        && routing.role() == Role.PROBE;
  }

  private static Role roleOf(Plan.Stream stream) {
    return ((JoinRouting) stream.routing()).role();
  }
}
