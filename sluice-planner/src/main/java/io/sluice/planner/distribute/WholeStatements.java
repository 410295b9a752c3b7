package io.sluice.planner.distribute;

import io.sluice.data.vector.Chunk;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.Relation;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.planner.tree.Nodes;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/// Finds the statements that data nodes can run just as a single node would, and so need no
/// placing: those confined to one node, and writes that every replica can make for itself.
final class WholeStatements {
  private WholeStatements() {}

  /// The one node that has all that the statement reads, and stores all that it writes.
  ///
  /// @param anyNode for a statement that any node can run
  static OptionalInt onlyNode(Plan root, NodePruning pruning, int anyNode) {
    BitSet needed = new BitSet();
    for (Plan node : Plans.preorder(root)) {
      Optional<BitSet> nodes = pruning.nodesOf(node);
      nodes.ifPresent(needed::or);
      if (needed.cardinality() > 1 || nodes.isEmpty() && !runsOnAnyNode(node)) {
        return OptionalInt.empty();
      }
    }
    return OptionalInt.of(needed.isEmpty() ? anyNode : needed.nextSetBit(0));
  }

  /// The statement on [Site#ONE_NODE], whose result the coordinator gathers.
  static Plan onOneNode(Plan root) {
    Plan moved = withCtesOnOneNode(root);
    return moved instanceof Plan.Write
        ? moved
        : Plans.mapInputs(
            moved, body -> new Plan.Stream(body, Site.ONE_NODE, new Routing.Gather(List.of())));
  }

  /// Whether all nodes would compute the same rows for a replicated table, in the same order.
  static boolean isAlikeOnAllReplicas(Plan root, boolean preserveInsertionOrder) {
    return preserveInsertionOrder
        && root instanceof Plan.Insert insert
        && isReplicated(insert.table())
        && Plans.preorder(insert.input()).stream().allMatch(WholeStatements::isRepeatable);
  }

  private static boolean runsOnAnyNode(Plan node) {
    return switch (node) {
      case Plan.Scan scan -> isReplicated(scan.relation());
      case Plan.Insert insert ->
          insert.table().distribution() instanceof Distribution.RoundRobin
              && Plans.preorder(insert.input()).stream().noneMatch(WholeStatements::needsSpreading);
      default -> Nodes.exprs(node).stream().allMatch(Intrinsics::isShippable);
    };
  }

  /// Whether it could fill one node with rows that a round-robin table is meant to spread.
  private static boolean needsSpreading(Plan node) {
    return switch (node) {
      case Plan.Scan scan -> isReplicated(scan.relation());
      case Plan.Values values -> values.rows().size() > Chunk.MAX_ROWS;
      case Plan.Leaf _, Plan.Expand _ -> true;
      default -> false;
    };
  }

  private static boolean isRepeatable(Plan node) {
    return switch (node) {
      case Plan.Scan scan -> isReplicated(scan.relation());
      case Plan.Series _, Plan.Delete _ -> true;
      case Plan.Values _, Plan.Filter _, Plan.Project _ ->
          Nodes.exprs(node).stream()
              .allMatch(
                  expr ->
                      Intrinsics.isShippable(expr)
                          && !Exprs.isVolatile(expr)
                          && !Exprs.anyMatch(expr, Intrinsics::isJava));
      default -> false;
    };
  }

  private static boolean isReplicated(Relation relation) {
    return relation instanceof TableDefinition table
        && table.distribution() instanceof Distribution.Replication;
  }

  private static Plan withCtesOnOneNode(Plan node) {
    Plan moved = Plans.mapInputs(node, WholeStatements::withCtesOnOneNode);
    return moved instanceof Plan.With(var id, var name, var asked, _, var definition, var body)
        ? new Plan.With(id, name, asked, Site.ONE_NODE, definition, body)
        : moved;
  }
}
