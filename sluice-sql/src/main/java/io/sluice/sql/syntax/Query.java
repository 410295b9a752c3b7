package io.sluice.sql.syntax;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Something that gives rows. Parentheses leave no trace.
public sealed interface Query
    permits Query.Select,
        Query.Values,
        Query.SetOperation,
        Query.Ordered,
        Query.With,
        Query.Inspection,
        Modification {
  int offset();

  /// @param isDistinct false for `DISTINCT ON`
  record Select(
      boolean isDistinct,
      List<Expression> distinctOn,
      List<Item> items,
      List<FromItem> from,
      @Nullable Expression where,
      @Nullable GroupBy groupBy,
      @Nullable Expression having,
      List<WindowSpec.Named> windows,
      List<WrittenHint> hints,
      int offset)
      implements Query {
    /// A `SELECT` with no other clause than `FROM`. No columns means all of them.
    public static Select of(List<Name> columns, FromItem source) {
      List<Item> items = new ArrayList<>();
      columns.forEach(name -> items.add(new Item(new Expression.Reference(List.of(name)), null)));
      if (items.isEmpty()) {
        items.add(new Item(new Expression.Star(List.of(), source.offset()), null));
      }
      return new Select(
          false,
          List.of(),
          items,
          List.of(source),
          null,
          null,
          null,
          List.of(),
          List.of(),
          source.offset());
    }
  }

  record Item(Expression value, @Nullable Name alias) {}

  record Values(List<List<Expression>> rows, int offset) implements Query {}

  /// A whole chain of operators of one precedence, which groups to the left.
  record SetOperation(Query first, List<Branch> rest) implements Query {
    public static Query of(Query first, List<Branch> rest) {
      return rest.isEmpty() ? first : new SetOperation(first, rest);
    }

    @Override
    public int offset() {
      return first.offset();
    }
  }

  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  record Branch(SetOperator operator, Query query, boolean keepsAll) {}

  /// `ORDER BY`, `LIMIT` and `OFFSET`, of which at least one is there.
  record Ordered(
      Query query, List<SortItem> order, @Nullable Limit limit, @Nullable Expression skip)
      implements Query {
    /// As in PostgreSQL, clauses after a parenthesis join those inside it.
    public static Query of(
        Query query, List<SortItem> order, @Nullable Limit limit, @Nullable Expression skip) {
      if (order.isEmpty() && limit == null && skip == null) {
        return query;
      }
      if (query instanceof With with) {
        return new With(with.ctes(), of(with.body(), order, limit, skip));
      }
      if (!(query instanceof Ordered inner)) {
        if (limit != null && limit.withTies() && order.isEmpty()) {
          throw new SluiceException(
                  SqlState.SYNTAX_ERROR, "WITH TIES cannot be specified without ORDER BY clause")
              .at(limit.count().offset());
        }
        return new Ordered(query, order, limit, skip);
      }
      if (!order.isEmpty() && !inner.order.isEmpty()) {
        throw repeated("ORDER BY", order.getFirst().key().offset());
      }
      if (limit != null && inner.limit != null) {
        throw repeated("LIMIT", limit.count().offset());
      }
      if (skip != null && inner.skip != null) {
        throw repeated("OFFSET", skip.offset());
      }
      return of(
          inner.query,
          order.isEmpty() ? inner.order : order,
          limit == null ? inner.limit : limit,
          skip == null ? inner.skip : skip);
    }

    @Override
    public int offset() {
      return query.offset();
    }
  }

  record Limit(Expression count, boolean withTies) {}

  record SortItem(Expression key, boolean descending, boolean nullsFirst) {
    /// The direction of `USING symbol`.
    public static boolean descendsBy(String symbol, int offset) {
      if (!symbol.equals("<") && !symbol.equals(">")) {
        throw new SluiceException(
                SqlState.WRONG_OBJECT_TYPE,
                "operator " + symbol + " is not a valid ordering operator")
            .at(offset);
      }
      return symbol.equals(">");
    }
  }

  record With(Ctes ctes, Query body) implements Query {
    public static With of(Ctes ctes, Query body) {
      if (body instanceof With) {
        throw repeated("WITH", ctes.offset());
      }
      return new With(ctes, body);
    }

    @Override
    public int offset() {
      return ctes.offset();
    }
  }

  /// `DESCRIBE` or `SUMMARIZE`.
  record Inspection(boolean summarizes, FromItem subject, int offset) implements Query {}

  /// A `WITH` clause.
  record Ctes(List<Cte> list, boolean isRecursive, int offset) {}

  record Cte(Name name, List<Name> columns, Plan.Materialization materialization, Query query) {}

  private static SluiceException repeated(String clause, int offset) {
    return new SluiceException(SqlState.SYNTAX_ERROR, "multiple " + clause + " clauses not allowed")
        .at(offset);
  }
}
