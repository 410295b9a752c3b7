package io.sluice.plan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a window's keys are, once constants are taken out of its partition.
public final class WindowKeys {
  private WindowKeys() {}

  /// The partition's columns that may differ from row to row.
  public static List<Column> partition(Plan.Window window) {
    return window.partition().stream()
        .filter(column -> constant(window.input(), column) == null)
        .toList();
  }

  /// Whether it has a `PARTITION BY` that leaves all rows in one partition.
  public static boolean hasConstantPartition(Plan.Window window) {
    return !window.partition().isEmpty() && partition(window).isEmpty();
  }

  /// The window as it is computed.
  public static Plan.Window withoutConstants(Plan.Window window) {
    return new Plan.Window(
        window.input(), partition(window), window.order(), window.sequence(), window.calls());
  }

  /// The order of the rows within a partition.
  public static List<SortKey> rowOrder(Plan.Window window) {
    List<SortKey> keys = new ArrayList<>(window.order());
    Column sequence = window.sequence();
    if (sequence != null) {
      keys.add(new SortKey(sequence, false, false));
    }
    return List.copyOf(keys);
  }

  /// Whether the window, if it runs on several nodes, takes their rows for one partition, node
  /// after node. They then tell each other their totals. Any other sees only its own node's rows.
  public static boolean spansNodes(Plan.Window window) {
    return partition(window).isEmpty()
        && (rowOrder(window).isEmpty()
            || window.input() instanceof Plan.Stream(_, _, Routing.Range _));
  }

  /// The expression that gives a column of the node one value in all rows, if one is known.
  public static @Nullable Expr constant(Plan node, Column column) {
    return switch (node) {
      case Plan.Project project ->
          project.assignments().stream()
              .filter(assignment -> assignment.column().equals(column))
              .findFirst()
              .map(assignment -> constant(project.input(), assignment.value()))
              .orElse(null);
      case Plan.Filter _,
          Plan.Window _,
          Plan.RowNumber _,
          Plan.Sort _,
          Plan.Limit _,
          Plan.Stream _,
          Plan.Share _ ->
          constant(node.inputs().getFirst(), column);
      default -> null;
    };
  }

  private static @Nullable Expr constant(Plan input, Expr value) {
    if (value instanceof Expr.ColumnRef(Column source)) {
      return constant(input, source);
    }
    return Exprs.columns(value).isEmpty() && !Exprs.isVolatile(value) ? value : null;
  }
}
