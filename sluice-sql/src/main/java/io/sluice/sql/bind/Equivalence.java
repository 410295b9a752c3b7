package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.catalog.Relation;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Recognises an expression that is written twice, such as an output that `GROUP BY` repeats.
///
/// Without subqueries the two are equal. With them, they differ in the identities of the columns
/// and CTEs that each defines for itself.
final class Equivalence {
  private final Map<Column, Column> counterparts = new HashMap<>();

  private Equivalence() {}

  static boolean hasSubquery(Expr expr) {
    return Exprs.anyMatch(expr, Expr.Subquery.class::isInstance);
  }

  static <T> @Nullable T lookUp(Map<Expr, T> values, Expr key) {
    T value = values.get(key);
    if (value != null || !hasSubquery(key)) {
      return value;
    }
    return values.entrySet().stream()
        .filter(entry -> new Equivalence().alike(entry.getKey(), key))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  private boolean alike(@Nullable Object one, @Nullable Object other) {
    if (one instanceof Column column) {
      return counterparts.getOrDefault(column, column).equals(other);
    }
    if (one instanceof List<?> list && other instanceof List<?> others) {
      return list.size() == others.size()
          && IntStream.range(0, list.size()).allMatch(i -> alike(list.get(i), others.get(i)));
    }
    if (!(one instanceof Record record)
        || other == null
        || one.getClass() != other.getClass()
        || one instanceof Position
        || one instanceof Relation) {
      return Objects.equals(one, other);
    }
    if (one instanceof Plan plan && !pairOutputs(plan, (Plan) other)) {
      return false;
    }
    for (RecordComponent part : record.getClass().getRecordComponents()) {
      boolean isSettled =
          one instanceof Plan
              && (part.getType() == Plan.class
                  || Set.of("inputs", "cteId").contains(part.getName()));
      if (!isSettled && !alike(read(part, one), read(part, other))) {
        return false;
      }
    }
    return true;
  }

  private boolean pairOutputs(Plan one, Plan other) {
    List<Column> columns = one.output();
    List<Column> others = other.output();
    if (!alike(one.inputs(), other.inputs())
        || !Column.types(columns).equals(Column.types(others))) {
      return false;
    }
    for (int i = 0; i < columns.size(); i++) {
      counterparts.putIfAbsent(columns.get(i), others.get(i));
    }
    return true;
  }

  private static @Nullable Object read(RecordComponent part, Object record) {
    try {
      return part.getAccessor().invoke(record);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("the plan's records are public", impossible);
    }
  }
}
