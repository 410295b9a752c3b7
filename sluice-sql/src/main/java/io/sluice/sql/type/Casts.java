package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Position;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.Volatility;
import java.math.BigDecimal;
import java.util.Optional;

/// Converts operands between types. A cast of a literal is done at once where it can be.
public final class Casts {
  private final FunctionCatalog functions;

  public Casts(FunctionCatalog functions) {
    this.functions = functions;
  }

  public Expr explicit(Operand operand, SqlType type, int offset) {
    if (!Coercion.EXPLICIT.allows(operand.kind(), type.kind())) {
      throw new SluiceException(
              SqlState.CANNOT_COERCE,
              "cannot cast type " + operand.kind().sqlName() + " to " + type.kind().sqlName())
          .at(offset);
    }
    // Only a cast, not a type's input function, cuts a string that is too long.
    Expr input =
        operand.isUnknown()
            ? typed(operand, type.kind().isString() ? SqlType.TEXT : type)
            : operand.expr();
    return cast(input, type, true, offset);
  }

  /// Converts a value for a column.
  public Expr assign(Operand operand, ColumnDefinition column, Coercion coercion) {
    if (!coercion.allows(operand.kind(), column.type().kind())) {
      throw new SluiceException(
              SqlState.DATATYPE_MISMATCH,
              "column \"%s\" is of type %s but expression is of type %s"
                  .formatted(
                      column.name(), column.type().kind().sqlName(), operand.kind().sqlName()))
          .hint("You will need to rewrite or cast the expression.")
          .at(operand.offset());
    }
    return convert(operand, column.type());
  }

  /// Converts the argument of a construct such as `WHERE` or `LIMIT`.
  public Expr require(Operand operand, SqlType type, String construct) {
    if (!Coercion.ASSIGNMENT.allows(operand.kind(), type.kind())) {
      throw new SluiceException(
              SqlState.DATATYPE_MISMATCH,
              "argument of %s must be type %s, not type %s"
                  .formatted(construct, type, operand.kind().sqlName()))
          .at(operand.offset());
    }
    return convert(operand, type);
  }

  /// Converts to exactly that type. The caller knows that the cast is allowed.
  public Expr convert(Operand operand, SqlType type) {
    return operand.isUnknown()
        ? typed(operand, type)
        : cast(operand.expr(), type, false, operand.offset());
  }

  /// Converts to any type of that kind, and to a fixed numeric where one will do.
  public Expr toKind(Operand operand, TypeKind kind) {
    if (kind != TypeKind.NUMERIC) {
      return operand.kind() == kind ? operand.expr() : convert(operand, SqlType.of(kind));
    }
    Expr number =
        Literals.tighten(operand.isUnknown() ? typed(operand, SqlType.NUMERIC) : operand.expr());
    return cast(number, numericType(number.type()), false, operand.offset());
  }

  /// With nothing to go by, an unknown literal is text.
  public Expr known(Operand operand) {
    return operand.isUnknown() ? typed(operand, SqlType.TEXT) : operand.expr();
  }

  /// The numeric that holds every value of an integer or numeric type.
  static SqlType numericType(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> SqlType.numeric(5, 0);
      case INTEGER -> SqlType.numeric(10, 0);
      case BIGINT -> SqlType.numeric(19, 0);
      default -> type;
    };
  }

  /// The value of an expression that is the same for every row and every run. Raises its errors.
  public Optional<Expr.Literal> evaluate(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      return Optional.of(literal);
    }
    return Exprs.anyMatch(expr, Casts::varies) ? Optional.empty() : functions.evaluate(expr);
  }

  /// A constant's value. One that fails stays as it is, since its branch may never be taken.
  Expr fold(Expr expr) {
    try {
      return evaluate(expr).map(Expr.class::cast).orElse(expr);
    } catch (SluiceException _) {
      return expr;
    }
  }

  private static boolean varies(Expr expr) {
    return expr instanceof Expr.ColumnRef
        || expr instanceof Expr.Subquery
        || (expr instanceof Expr.Call call && call.volatility() == Volatility.VOLATILE);
  }

  private static Expr.Literal typed(Operand unknown, SqlType type) {
    Object text = ((Expr.Literal) unknown.expr()).value();
    try {
      return new Expr.Literal(type, text == null ? null : TextForm.of(type).parse((String) text));
    } catch (SluiceException malformed) {
      throw malformed.at(unknown.offset());
    }
  }

  private Expr cast(Expr input, SqlType type, boolean isExplicit, int offset) {
    if (input.type().equals(type)) {
      return input;
    }
    if (type.kind().isFloat()
        && input instanceof Expr.Cast(Expr.Literal(var from, String digits), var to, var written, _)
        && from.equals(SqlType.TEXT)
        && to.isVariableNumeric()
        && !written) {
      return typed(new Operand(new Expr.Literal(SqlType.UNKNOWN, digits), offset), type);
    }
    Expr cast = new Expr.Cast(input, type, isExplicit, new Position(offset));
    if (!(input instanceof Expr.Literal literal)) {
      return cast;
    }
    // The common cases skip the executor, which matters in a long list of values.
    BigDecimal number = Literals.exactNumber(literal);
    if (number != null && type.kind() == TypeKind.DOUBLE) {
      return new Expr.Literal(type, number.doubleValue());
    }
    boolean isAlike =
        literal.value() == null || Category.of(input.type().kind()) == Category.of(type.kind());
    Optional<Expr.Literal> same = isAlike ? Literals.exactly(literal, type) : Optional.empty();
    return same.isPresent() ? same.get() : fold(cast);
  }
}
