package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// Verifies that an operator reads only what its own inputs put out, so that no value has to reach
/// it from another part of the plan, and so perhaps from another node.
final class ColumnCheck {
  private ColumnCheck() {}

  static void check(Plan node) {
    List<Expr> exprs = expressions(node);
    require(
        exprs.stream().noneMatch(expr -> Exprs.anyMatch(expr, Expr.Subquery.class::isInstance)),
        node,
        "a subquery would see the rows of one node only");
    Set<Column> missing = Exprs.columns(exprs);
    missing.addAll(namedColumns(node));
    for (Plan input : node.inputs()) {
      if (!missing.isEmpty()) {
        input.output().forEach(missing::remove);
      }
    }
    require(missing.isEmpty(), node, "it reads a column that its inputs lack");
  }

  static List<Expr> expressions(Plan node) {
    return switch (node) {
      case Plan.Values values -> values.rows().stream().flatMap(List::stream).toList();
      case Plan.Filter filter -> List.of(filter.predicate());
      case Plan.Project project ->
          project.assignments().stream().map(Plan.Assignment::value).toList();
      case Plan.Join join -> List.of(join.residual());
      default -> List.of();
    };
  }

  private static List<Column> namedColumns(Plan node) {
    return switch (node) {
      case Plan.Join join ->
          join.keys().stream().flatMap(key -> List.of(key.left(), key.right()).stream()).toList();
      case Plan.Aggregate aggregate -> {
        List<Column> columns = new ArrayList<>(aggregate.keys());
        for (AggregateCall call : aggregate.calls()) {
          columns.addAll(aggregate.phase() == Plan.Phase.FINAL ? call.states() : call.arguments());
        }
        yield columns;
      }
      case Plan.Window window -> window.reads();
      case Plan.Delete delete -> List.of(delete.rowId());
      case Plan.Sort sort -> sort.keys().stream().map(SortKey::column).toList();
      case Plan.Stream stream -> stream.routing().reads();
      case Plan.Share share -> share.keys();
      case Plan.UnionAll union -> union.sources().stream().flatMap(List::stream).toList();
      case Plan.Insert insert -> insert.columns();
      case Plan.Export export -> export.columns();
      case Plan.Output output -> output.output();
      default -> List.of();
    };
  }
}
