package io.sluice.sql.syntax;

import io.sluice.plan.catalog.ViewDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A value as written. An operation's offset is that of its operator.
public sealed interface Expression {
  int offset();

  /// A number, with its sign if it has one.
  record Numeral(String text, int offset) implements Expression {}

  record Text(String value, int offset) implements Expression {}

  record Truth(boolean value, int offset) implements Expression {}

  record Null(int offset) implements Expression {}

  record Default(int offset) implements Expression {}

  /// Counted from 1.
  record Parameter(int number, int offset) implements Expression {}

  record Reference(List<Name> parts) implements Expression {
    @Override
    public int offset() {
      return parts.getFirst().offset();
    }
  }

  record Star(List<Name> qualifier, int offset) implements Expression {}

  record Prefix(String symbol, Expression operand, int offset) implements Expression {}

  /// Also `LIKE` as `~~`, `ILIKE` as `~~*`, and `IS DISTINCT FROM`.
  record Infix(String symbol, Expression left, Expression right, int offset)
      implements Expression {}

  record And(List<Expression> terms, int offset) implements Expression {}

  record Or(List<Expression> terms, int offset) implements Expression {}

  record Not(Expression operand, int offset) implements Expression {}

  record IsNull(Expression operand, boolean isNegated, int offset) implements Expression {}

  /// `IS TRUE`, `IS FALSE` or, without a truth, `IS UNKNOWN`.
  record IsTruth(Expression operand, @Nullable Boolean truth, int offset) implements Expression {}

  record Between(Expression value, Expression low, Expression high, boolean isSymmetric, int offset)
      implements Expression {}

  record In(Expression value, List<Expression> candidates, int offset) implements Expression {}

  /// `value symbol ANY (query)` or `ALL (query)`.
  record Quantified(Expression value, String symbol, boolean isAll, Query query, int offset)
      implements Expression {}

  /// `value symbol ANY (array)` or `ALL (array)`.
  record QuantifiedArray(
      Expression value, String symbol, boolean isAll, Expression array, int offset)
      implements Expression {}

  record ArrayOf(List<Expression> elements, int offset) implements Expression {}

  record ArrayQuery(Query query, int offset) implements Expression {}

  record Subscript(Expression array, Expression index, int offset) implements Expression {}

  record Slice(Expression array, @Nullable Expression lower, @Nullable Expression upper, int offset)
      implements Expression {}

  /// `(record).name`
  record Field(Expression record, Name name) implements Expression {
    @Override
    public int offset() {
      return name.offset();
    }
  }

  record Collate(Expression operand, Name collation, int offset) implements Expression {}

  record Subquery(Query query, int offset) implements Expression {}

  record Exists(Query query, int offset) implements Expression {}

  record Case(@Nullable Expression operand, List<When> branches, Expression otherwise, int offset)
      implements Expression {}

  record When(Expression test, Expression result) {}

  /// Also a typed literal, such as `date '2024-01-31'`.
  record Cast(Expression operand, TypeName type, int offset) implements Expression {}

  /// @param written the parts of its name; none if other syntax stands for the call
  record Call(Name name, List<Expression> arguments, CallClauses clauses, List<Name> written)
      implements Expression {
    public Call(Name name, List<Expression> arguments, CallClauses clauses) {
      this(name, arguments, clauses, List.of());
    }

    @Override
    public int offset() {
      return name.offset();
    }
  }

  /// The argument `name => value`.
  record Named(Name name, Expression value) implements Expression {
    @Override
    public int offset() {
      return name.offset();
    }
  }

  record Row(List<Expression> fields, int offset) implements Expression {}

  /// A default, with the user functions that its names meant when it was defined.
  ///
  /// @param isIdentity whether it is that of an identity column, whose sequence needs no grant
  record Stored(Expression value, List<ViewDefinition.Source> sources, boolean isIdentity)
      implements Expression {
    public Stored(Expression value, List<ViewDefinition.Source> sources) {
      this(value, sources, false);
    }

    @Override
    public int offset() {
      return value.offset();
    }
  }
}
