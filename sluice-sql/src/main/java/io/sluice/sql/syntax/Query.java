package io.sluice.sql.syntax;

import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Something that gives rows. Parentheses leave no trace.
public sealed interface Query
    permits Query.Select, Query.Values, Query.Union, Query.Ordered, Query.With, Modification {
  int offset();

  record Select(
      boolean isDistinct,
      List<Item> items,
      List<FromItem> from,
      @Nullable Expression where,
      List<Expression> groupBy,
      @Nullable Expression having,
      int offset)
      implements Query {
    /// A `SELECT` with no other clause than `FROM`. No columns means all of them.
    public static Select of(List<Name> columns, FromItem source) {
      List<Item> items = new ArrayList<>();
      columns.forEach(name -> items.add(new Item(new Expression.Reference(List.of(name)), null)));
      if (items.isEmpty()) {
        items.add(new Item(new Expression.Star(List.of(), source.offset()), null));
      }
      return new Select(false, items, List.of(source), null, List.of(), null, source.offset());
    }
  }

  record Item(Expression value, @Nullable Name alias) {}

  record Values(List<List<Expression>> rows, int offset) implements Query {}

  /// A whole chain of `UNION` and `UNION ALL`, which groups to the left.
  record Union(Query first, List<Branch> rest) implements Query {
    @Override
    public int offset() {
      return first.offset();
    }
  }

  record Branch(Query query, boolean keepsAll) {}

  /// `ORDER BY`, `LIMIT` and `OFFSET`, of which at least one is there.
  record Ordered(
      Query query, List<SortItem> order, @Nullable Expression limit, @Nullable Expression skip)
      implements Query {
    @Override
    public int offset() {
      return query.offset();
    }
  }

  record SortItem(Expression key, boolean descending, boolean nullsFirst) {}

  record With(List<Cte> ctes, Query body, int offset) implements Query {}

  record Cte(Name name, List<Name> columns, Plan.Materialization materialization, Query query) {}
}
