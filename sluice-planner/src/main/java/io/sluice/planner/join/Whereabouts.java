package io.sluice.planner.join;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.distribute.Placement;
import io.sluice.planner.distribute.Placement.Whole;
import io.sluice.planner.distribute.Spread;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Guesses where the inputs of a join will be, before the plan has streams. A wrong guess can cost
/// only time.
final class Whereabouts {
  private final IdentityHashMap<Plan, Placement> known = new IdentityHashMap<>();
  private final Map<Integer, Plan> definitions = new HashMap<>();

  Whereabouts(Plan root) {
    for (Plan node : Plans.preorder(root)) {
      if (node instanceof Plan.With with) {
        definitions.put(with.cteId(), with.definition());
      }
    }
  }

  /// For joins that have been ordered.
  void remember(Plan node, Placement placement) {
    known.put(node, placement);
  }

  Placement of(Plan node) {
    Placement placement = known.get(node);
    if (placement == null) {
      placement = guess(node);
      remember(node, placement);
    }
    return placement;
  }

  private Placement guess(Plan node) {
    return switch (node) {
      case Plan.Scan scan -> Placement.of(scan);
      case Plan.Series _, Plan.Values _ -> Whole.ANYWHERE;
      case Plan.WorkScan _, Plan.Recursive _, Plan.Limit _ -> Whole.SINGLE;
      case Plan.CteScan scan ->
          mapped(
              requireNonNull(definitions.get(scan.cteId())),
              spread -> spread.renamed(scan.sources(), scan.output()));
      case Plan.With with -> of(with.body());
      case Plan.Project project ->
          mapped(project.input(), spread -> spread.projected(project.assignments()));
      case Plan.Aggregate aggregate -> grouped(aggregate.input(), aggregate.keys());
      case Plan.Window window -> grouped(window.input(), window.partition());
      case Plan.Join join -> of(join.left()) instanceof Spread ? of(join.left()) : of(join.right());
      case Plan.UnionAll union -> appended(union);
      case Plan.Unary unary -> of(unary.input());
    };
  }

  private Placement mapped(Plan input, UnaryOperator<Spread> mapper) {
    return of(input) instanceof Spread spread ? mapper.apply(spread) : of(input);
  }

  private Placement grouped(Plan input, List<Column> keys) {
    if (!(of(input) instanceof Spread spread)) {
      return of(input).once();
    }
    if (keys.isEmpty()) {
      return Whole.COORDINATOR;
    }
    return spread.keepsTogether(keys) ? spread : Spread.hashed(keys);
  }

  private Placement appended(Plan.UnionAll union) {
    Spread all = null;
    for (int i = 0; i < union.inputs().size(); i++) {
      if (of(union.inputs().get(i)) instanceof Spread spread) {
        Spread renamed = spread.renamed(union.sources().get(i), union.output());
        all = all == null ? renamed : renamed.appendedTo(all);
      }
    }
    return all == null ? of(union.inputs().getFirst()) : all;
  }
}
