package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.SortKey;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// A sort key whose value has no column yet.
record SortValue(Expr value, boolean descending, boolean nullsFirst) {
  static SortValue of(Context context, Operand key, Query.SortItem item) {
    Comparisons.requireOrder(key.type(), key.offset());
    return new SortValue(context.casts.known(key), item.descending(), item.nullsFirst());
  }

  static List<SortValue> bindAll(
      Context context, List<Query.SortItem> items, ExpressionBinder binder) {
    return items.stream().map(item -> of(context, binder.bindKey(item.key()), item)).toList();
  }

  SortValue with(Expr other) {
    return new SortValue(other, descending, nullsFirst);
  }

  SortKey on(Column column) {
    return new SortKey(column, descending, nullsFirst);
  }

  /// A value that comes again can no longer change the order, and is left out.
  static List<SortKey> keys(List<SortValue> order, Function<Expr, Column> columnOf) {
    Map<Column, SortKey> keys = new LinkedHashMap<>();
    for (SortValue key : order) {
      Column column = columnOf.apply(key.value);
      keys.putIfAbsent(column, key.on(column));
    }
    return List.copyOf(keys.values());
  }
}
