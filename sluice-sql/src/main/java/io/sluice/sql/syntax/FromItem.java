package io.sluice.sql.syntax;

import io.sluice.plan.JoinKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A source of rows in `FROM`.
public sealed interface FromItem {
  int offset();

  record Table(List<Name> name) implements FromItem {
    @Override
    public int offset() {
      return name.getFirst().offset();
    }
  }

  record File(Expression.Text path) implements FromItem {
    @Override
    public int offset() {
      return path.offset();
    }
  }

  /// One function, or those of `ROWS FROM`, whose rows stand side by side.
  record Functions(List<Expression> calls, boolean hasOrdinality) implements FromItem {
    @Override
    public int offset() {
      return calls.getFirst().offset();
    }
  }

  /// A function with the names and types of its columns.
  record Defined(Functions source, @Nullable Name alias, List<Name> columns, List<TypeName> types)
      implements FromItem {
    @Override
    public int offset() {
      return source.offset();
    }
  }

  /// `TABLESAMPLE`, which keeps each row by chance.
  record Sampled(FromItem source, Expression percent) implements FromItem {
    @Override
    public int offset() {
      return source.offset();
    }
  }

  /// A subquery that sees the items to its left.
  record Lateral(Query query) implements FromItem {
    @Override
    public int offset() {
      return query.offset();
    }
  }

  record Derived(Query query) implements FromItem {
    @Override
    public int offset() {
      return query.offset();
    }
  }

  record Aliased(FromItem source, Name alias, List<Name> columns) implements FromItem {
    @Override
    public int offset() {
      return alias.offset();
    }
  }

  record Join(JoinKind kind, FromItem left, FromItem right, Match match, int offset)
      implements FromItem {}

  /// Which pairs of rows a join keeps.
  sealed interface Match {}

  record On(Expression condition) implements Match {}

  /// A cross join has no columns here.
  record Using(List<Name> columns, @Nullable Name alias) implements Match {}

  record Natural() implements Match {}
}
