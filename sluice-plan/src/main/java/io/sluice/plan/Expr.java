package io.sluice.plan;

import io.sluice.data.type.SqlType;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Volatility;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A typed scalar expression. Every coercion is an explicit [Cast].
public sealed interface Expr {
  Literal TRUE = new Literal(SqlType.BOOLEAN, true);
  Literal FALSE = new Literal(SqlType.BOOLEAN, false);

  SqlType type();

  /// Its boolean result may be NULL.
  sealed interface Condition extends Expr {
    @Override
    default SqlType type() {
      return SqlType.BOOLEAN;
    }
  }

  /// Inside a subquery it may name a column of an enclosing query.
  record ColumnRef(Column column) implements Expr {
    @Override
    public SqlType type() {
      return column.type();
    }
  }

  /// The value is boxed as `TypeKind` says.
  record Literal(SqlType type, @Nullable Object value) implements Expr {}

  record Call(
      FunctionId function,
      List<Expr> arguments,
      SqlType type,
      Volatility volatility,
      Position position)
      implements Expr {}

  /// An explicit cast cuts a string that is too long; any other raises 22001.
  record Cast(Expr input, SqlType type, boolean isExplicit, Position position) implements Expr {}

  /// The operands are both integers, both strings or of one kind. Numerics may differ in scale and
  /// form.
  record Compare(Comparison operator, Expr left, Expr right) implements Condition {}

  record And(List<Expr> terms) implements Condition {}

  record Or(List<Expr> terms) implements Condition {}

  record Not(Expr input) implements Condition {}

  record IsNull(Expr input) implements Condition {}

  /// Each candidate compares with the value as in [Compare].
  record InList(Expr value, List<Expr> candidates) implements Condition {}

  /// A branch runs only on the rows that take it. Every result has the same type.
  record Case(List<When> branches, Expr otherwise) implements Expr {
    @Override
    public SqlType type() {
      return otherwise.type();
    }
  }

  record When(Expr condition, Expr result) {}

  /// An argument runs only on the rows that are still NULL. All have the same type.
  record Coalesce(List<Expr> arguments) implements Expr {
    @Override
    public SqlType type() {
      return arguments.getFirst().type();
    }
  }

  /// The planner turns every subquery into a join.
  sealed interface Subquery extends Expr {
    Plan query();

    Position position();
  }

  /// The query has one column.
  record ScalarSubquery(Plan query, Position position) implements Subquery {
    @Override
    public SqlType type() {
      return query.output().getFirst().type();
    }
  }

  record Exists(Plan query, Position position) implements Subquery, Condition {}

  /// `value operator ANY (query)`, where the query has one column of the value's very type. `IN` is
  /// `= ANY`, and `ALL` is the [Not] of the negated operator's `ANY`.
  record AnySubquery(Expr value, Comparison operator, Plan query, Position position)
      implements Subquery, Condition {}
}
