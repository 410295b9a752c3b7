package io.sluice.planner.distribute;

import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Tuning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The ways to bring each group's rows together.
///
///     local     Aggregate(x)
///     shape 1   Final(Gather(Partial(x)))          few groups, or no keys
///     shape 2   Aggregate(Redistribute(x))         nearly unique keys
///     shape 3   Final(Redistribute(Partial(x)))
///
/// Replicas are aggregated on one node, as their copies could sum floats in different orders.
record AggregateShapes(Cluster cluster) {
  List<Candidate> candidates(Plan.Aggregate node, List<Candidate> inputs) {
    List<AggregateCall> twoPhaseCalls = node.calls().stream().map(this::withStates).toList();
    boolean hasPhases =
        twoPhaseCalls.stream()
            .allMatch(
                call -> call.order().isEmpty() && !call.distinct() && !call.states().isEmpty());
    List<Column> keys = node.keys();
    List<Candidate> candidates = new ArrayList<>();
    for (Candidate input : inputs) {
      if (!(input.placement() instanceof Spread spread)) {
        candidates.add(single(node, input.once()));
        if (!keys.isEmpty()) {
          candidates.add(single(node, cluster.redistribute(input, keys, node.input())));
        }
      } else if (spread.keepsTogether(keys)) {
        candidates.add(single(node, input));
      } else if (hasPhases) {
        shapes(node).forEach(shape -> candidates.add(shaped(shape, node, twoPhaseCalls, input)));
      } else if (keys.isEmpty()) {
        candidates.add(single(node, cluster.toOneNode(input)));
        candidates.add(single(node, cluster.toCoordinator(input)));
      } else {
        candidates.add(single(node, cluster.redistribute(input, keys, node.input())));
      }
    }
    return candidates;
  }

  private List<Integer> shapes(Plan.Aggregate node) {
    if (node.keys().isEmpty()) {
      return List.of(1);
    }
    int forced = cluster.tuning().aggregateShape();
    return forced != 0 ? List.of(forced) : mayHaveHotGroup(node) ? List.of(1, 3) : List.of(1, 2, 3);
  }

  private Candidate shaped(
      int shape, Plan.Aggregate node, List<AggregateCall> calls, Candidate input) {
    return switch (shape) {
      case 1 -> finish(node, calls, cluster.toCoordinator(partial(node, calls, input)));
      case 2 -> single(node, cluster.redistribute(input, node.keys(), node.input()));
      default ->
          finish(node, calls, cluster.redistribute(partial(node, calls, input), node.keys(), node));
    };
  }

  /// Only a table's statistics can show that there is none. A partial aggregate costs little where
  /// it is not needed, since it then passes its rows through.
  private boolean mayHaveHotGroup(Plan.Aggregate node) {
    if (cluster.tuning().skew() == Tuning.SkewOption.OFF) {
      return false;
    }
    Plan source = node.input();
    while (source instanceof Plan.Filter || source instanceof Plan.Project) {
      source = source.inputs().getFirst();
    }
    return !(source instanceof Plan.Scan)
        || node.keys().stream()
            .map(key -> KeyOrigin.of(node.input(), key, cluster.planning().statistics()))
            .noneMatch(origin -> origin.isEven(cluster.nodeCount()));
  }

  private Candidate single(Plan.Aggregate node, Candidate input) {
    return aggregate(node, node.calls(), Plan.Phase.SINGLE, input, cluster.bytes(node));
  }

  private Candidate partial(Plan.Aggregate node, List<AggregateCall> calls, Candidate input) {
    double rowsPerGroup = cluster.estimator().rows(node.input()) / cluster.estimator().rows(node);
    double nodesPerGroup =
        cluster.nodeCount() * (1 - Math.pow(1 - cluster.evenShare(), rowsPerGroup));
    return aggregate(node, calls, Plan.Phase.PARTIAL, input, cluster.bytes(node) * nodesPerGroup);
  }

  /// The final phase reads only the states. A call's arguments stay, to give their types.
  private Candidate finish(Plan.Aggregate node, List<AggregateCall> calls, Candidate states) {
    List<AggregateCall> unfiltered =
        calls.stream().map(call -> copy(call, null, call.states())).toList();
    return aggregate(node, unfiltered, Plan.Phase.FINAL, states, cluster.bytes(node));
  }

  private static Candidate aggregate(
      Plan.Aggregate node,
      List<AggregateCall> calls,
      Plan.Phase phase,
      Candidate input,
      double bytes) {
    // Every row is looked up, and the first of each group is also put in.
    double work = (Costs.PROBE * input.bytes() + Costs.BUILD * bytes) * input.busiestShare();
    return input
        .under(new Plan.Aggregate(input.plan(), node.keys(), calls, phase), bytes, work)
        .mapSpread(spread -> spread.restrictedTo(node.keys()));
  }

  private AggregateCall withStates(AggregateCall call) {
    List<Column> states = new ArrayList<>();
    for (SqlType type :
        cluster
            .planning()
            .functions()
            .stateTypes(call.function(), Column.types(call.arguments()))) {
      states.add(cluster.planning().ids().newColumn(call.output().name(), type));
    }
    return copy(call, call.filter(), List.copyOf(states));
  }

  private static AggregateCall copy(
      AggregateCall call, @Nullable Column filter, List<Column> states) {
    return new AggregateCall(
        call.output(),
        call.function(),
        call.arguments(),
        call.distinct(),
        filter,
        call.order(),
        states,
        call.position());
  }
}
