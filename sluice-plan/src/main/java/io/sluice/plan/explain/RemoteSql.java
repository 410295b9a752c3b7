package io.sluice.plan.explain;

import io.sluice.plan.Column;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Quoting;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Writes the part of a Remote Query that the data nodes run as one `SELECT` over one table.
final class RemoteSql {
  /// Nested projections that each use a column twice double its text.
  private static final int MAX_EXPRESSION_LENGTH = 2000;

  private final Map<Column, String> texts = new HashMap<>();
  private final ExprPrinter printer = ExprPrinter.naming(texts);
  private final List<String> conditions = new ArrayList<>();
  private String table = "";
  private String groupBy = "";
  private String orderBy = "";
  private String limit = "";

  private RemoteSql() {}

  /// Null if it takes more than that, or has a step that SQL cannot say.
  static @Nullable String of(Plan part, List<Column> sent) {
    RemoteSql sql = new RemoteSql();
    return sql.add(part) ? sql.select(sent) : null;
  }

  private String select(List<Column> sent) {
    return "SELECT "
        + (sent.isEmpty() ? "1" : list(sent))
        + " FROM "
        + table
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
        + groupBy
        + orderBy
        + limit;
  }

  private boolean add(Plan node) {
    if (node instanceof Plan.Scan scan) {
      table = ExprPrinter.relation(scan.relation());
      scan.output().forEach(column -> texts.put(column, Quoting.name(column.name())));
      return !scan.ordinals().contains(Plan.ROW_ID);
    }
    if (!(node instanceof Plan.Unary unary) || !add(unary.input())) {
      return false;
    }
    boolean isPlain = groupBy.isEmpty() && orderBy.isEmpty() && limit.isEmpty();
    switch (unary) {
      case Plan.Project project -> {
        return project.assignments().stream().allMatch(this::define);
      }
      case Plan.Filter filter when isPlain -> conditions.add(printer.printBare(filter.predicate()));
      case Plan.Aggregate(_, var keys, var calls, _)
          when isPlain && calls.isEmpty() && !keys.isEmpty() && areColumns(keys) ->
          groupBy = " GROUP BY " + list(keys);
      case Plan.Sort(_, var keys, long count)
          when orderBy.isEmpty()
              && limit.isEmpty()
              && areColumns(keys.stream().map(SortKey::column).toList()) -> {
        orderBy =
            keys.stream().map(printer::print).collect(Collectors.joining(", ", " ORDER BY ", ""));
        limit = count == Plan.UNLIMITED ? "" : " LIMIT " + count;
      }
      case Plan.Limit(_, long count, long offset) when limit.isEmpty() && offset == 0 ->
          limit = " LIMIT " + count;
      default -> {
        return false;
      }
    }
    return true;
  }

  /// A volatile value would be computed afresh wherever its text stands.
  private boolean define(Plan.Assignment assignment) {
    String text = printer.print(assignment.value());
    texts.put(assignment.column(), text);
    return text.length() <= MAX_EXPRESSION_LENGTH && !Exprs.isVolatile(assignment.value());
  }

  /// A number in `GROUP BY` or `ORDER BY` would mean a position.
  private boolean areColumns(List<Column> keys) {
    return keys.stream().map(printer::print).noneMatch(text -> text.matches("-?[0-9.]+|'.*'|NULL"));
  }

  private String list(List<Column> columns) {
    return columns.stream().map(printer::print).collect(Collectors.joining(", "));
  }
}
