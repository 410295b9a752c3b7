package io.sluice.planner.distribute;

import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Intrinsics;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Divides work that every data node could do, without a stream: each reads only its turn of the
/// batches of a replica, a series or a list of values.
final class Shares {
  private static final int STORED_BATCH_ROWS = 1 << 16;
  private static final int LEAST_COMPUTED_BATCH_ROWS = 128;

  /// With so many batches for each node, one more or less does not matter.
  private static final int EVEN_TURNS = 4;

  private final Cluster cluster;
  private final Candidate whole;
  private final boolean mustBeEven;

  private Shares(Cluster cluster, Candidate whole, boolean mustBeEven) {
    this.cluster = cluster;
    this.whole = whole;
    this.mustBeEven = mustBeEven;
  }

  /// Leaves each row on one node, in its order. Empty for rows that one node has to make.
  static Optional<Candidate> divided(Cluster cluster, Candidate whole) {
    return cluster.tuning().streams()
        ? new Shares(cluster, whole, false).divided()
        : Optional.empty();
  }

  /// Also empty for a replica with too few batches to keep all nodes busy.
  static Optional<Candidate> evenlyDivided(Cluster cluster, Candidate whole) {
    return new Shares(cluster, whole, true).divided();
  }

  /// Whether every data node can make the very same rows, in the same order.
  static boolean isAlikeEverywhere(Candidate rows) {
    return rows.placement().isOnEveryNode()
        && Plans.preorder(rows.plan()).stream().allMatch(Shares::worksRowByRow);
  }

  private static boolean worksRowByRow(Plan node) {
    return switch (node) {
      case Plan.Scan _, Plan.Series _, Plan.Values _ -> true;
      case Plan.Filter _, Plan.Project _, Plan.Expand _, Plan.UnionAll _ -> true;
      default -> false;
    };
  }

  private Optional<Candidate> divided() {
    if (whole.placement() instanceof Spread) {
      return Optional.empty();
    }
    return divide(whole.plan(), false)
        .map(
            plan ->
                new Candidate(
                    plan, Spread.SCATTERED, whole.bytes(), cluster.evenShare(), whole.cost()));
  }

  /// Volatile expressions are safe above a share, where each row exists once.
  ///
  /// @param isMultiplied whether an operator above may make many rows of each
  private Optional<Plan> divide(Plan node, boolean isMultiplied) {
    return switch (node) {
      case Plan.Leaf leaf -> share(leaf, leaf, isMultiplied);
      case Plan.Filter(Plan.Scan scan, Expr predicate) when isRepeatable(predicate) ->
          share(node, scan, isMultiplied);
      case Plan.Filter filter when Intrinsics.isShippable(filter.predicate()) ->
          divideFirstInput(node, isMultiplied);
      case Plan.Project project
          when project.assignments().stream()
              .allMatch(assignment -> Intrinsics.isShippable(assignment.value())) ->
          divideFirstInput(node, isMultiplied);
      case Plan.Expand _ -> divideFirstInput(node, true);
      case Plan.Join join when whole.placement().isOnEveryNode() && isDrivenByLeft(join.kind()) ->
          divideFirstInput(node, isMultiplied || !join.kind().keepsLeftOrder());
      case Plan.UnionAll union -> {
        List<Plan> branches =
            union.inputs().stream().flatMap(input -> divide(input, isMultiplied).stream()).toList();
        yield branches.size() == union.inputs().size()
            ? Optional.of(Plans.withInputs(union, branches))
            : Optional.empty();
      }
      default -> Optional.empty();
    };
  }

  private Optional<Plan> divideFirstInput(Plan node, boolean isMultiplied) {
    return divide(node.inputs().getFirst(), isMultiplied)
        .map(
            divided -> {
              List<Plan> inputs = new ArrayList<>(node.inputs());
              inputs.set(0, divided);
              return Plans.withInputs(node, List.copyOf(inputs));
            });
  }

  private Optional<Plan> share(Plan node, Plan.Leaf source, boolean isMultiplied) {
    boolean isDivisible =
        switch (source) {
          case Plan.Scan(TableDefinition table, _, _, _) ->
              table.distribution() instanceof Distribution.Replication
                  && (!(isMultiplied || mustBeEven) || fills(source, STORED_BATCH_ROWS));
          case Plan.Series _ -> !isMultiplied || fills(source, LEAST_COMPUTED_BATCH_ROWS);
          case Plan.Values values ->
              values.rows().stream().flatMap(List::stream).allMatch(Shares::isRepeatable)
                  && (!isMultiplied || fills(source, LEAST_COMPUTED_BATCH_ROWS));
          default -> false;
        };
    return isDivisible ? Optional.of(new Plan.Share(node, List.of())) : Optional.empty();
  }

  private boolean fills(Plan source, int batchRows) {
    return cluster.estimator().rows(source)
        >= (double) EVEN_TURNS * cluster.nodeCount() * batchRows;
  }

  private static boolean isRepeatable(Expr expr) {
    return Intrinsics.isShippable(expr) && !Exprs.isVolatile(expr);
  }

  private static boolean isDrivenByLeft(JoinKind kind) {
    return kind.outputsLeft() && kind != JoinKind.RIGHT && kind != JoinKind.FULL;
  }
}
