package io.sluice.sql.type;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import io.sluice.plan.function.Placeholders;
import io.sluice.plan.function.Volatility;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Converts operands between types. A cast of a literal is done at once where it can be.
public final class Casts {
  /// Makes the casts to `regclass` and its like, which need the catalog.
  public interface Namer {
    /// @param input of type `text` or `oid`
    /// @param isWritten whether it is a quoted literal, which must name something at once
    Expr name(Expr input, SqlType type, boolean isWritten, int offset);
  }

  private final FunctionCatalog functions;
  private final Namer namer;
  private final BiConsumer<Expr, SqlType> onTyped;
  private final @Nullable Slots slots;

  /// @param onTyped hears of each unknown literal whose place gives it a type, and with `unknown`
  ///   of one that is text for want of that
  /// @param slots for a statement with placeholders
  public Casts(
      FunctionCatalog functions,
      BiConsumer<Expr, SqlType> onTyped,
      Namer namer,
      @Nullable Slots slots) {
    this.slots = slots;
    this.namer = namer;
    this.functions = functions;
    this.onTyped = onTyped;
  }

  public Expr explicit(Operand operand, SqlType type, int offset) {
    if (!Coercion.EXPLICIT.allows(operand.type(), type)) {
      throw new SluiceException(
              SqlState.CANNOT_COERCE,
              "cannot cast type " + operand.typeName() + " to " + TypeNames.bare(type))
          .at(offset);
    }
    // Only a cast, not a type's input function, cuts a string that is too long.
    boolean cuts = (type.element() == null ? type : type.element()).kind().isString();
    Expr input =
        operand.isUnknown() ? typed(operand, cuts ? TypeNames.bare(type) : type) : operand.expr();
    return cast(input, type, true, offset);
  }

  /// Converts a value for a column.
  public Expr assign(Operand operand, ColumnDefinition column, Coercion coercion) {
    if (!coercion.allows(operand.type(), column.type())) {
      throw new SluiceException(
              SqlState.DATATYPE_MISMATCH,
              "column \"%s\" is of type %s but expression is of type %s"
                  .formatted(column.name(), TypeNames.bare(column.type()), operand.typeName()))
          .hint("You will need to rewrite or cast the expression.")
          .at(operand.offset());
    }
    return convert(operand, column.type());
  }

  /// Converts the argument of a construct such as `WHERE` or `LIMIT`.
  public Expr require(Operand operand, SqlType type, String construct) {
    if (!Coercion.ASSIGNMENT.allows(operand.type(), type)) {
      throw new SluiceException(
              SqlState.DATATYPE_MISMATCH,
              "argument of %s must be type %s, not type %s"
                  .formatted(construct, type, operand.typeName()))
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
    Expr given = operand.isUnknown() ? typed(operand, SqlType.NUMERIC) : operand.expr();
    Expr number =
        Placeholders.isPlaceholder(given)
            ? converted(Slots.Conversion.TIGHTEN, given, SqlType.NUMERIC, given)
            : Literals.tighten(given);
    return cast(number, numericType(number.type()), false, operand.offset());
  }

  /// With nothing to go by, an unknown literal is text.
  public Expr known(Operand operand) {
    if (!operand.isUnknown()) {
      return operand.expr();
    }
    Expr text = Placeholders.textOf(operand.expr());
    if (text != null) {
      return text;
    }
    onTyped.accept(operand.expr(), SqlType.UNKNOWN);
    return new Expr.Literal(SqlType.TEXT, ((Expr.Literal) operand.expr()).value());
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
    return valueOf(
        isOfPlaceholders(expr) ? converted(Slots.Conversion.PIN, expr, expr.type(), expr) : expr);
  }

  private Optional<Expr.Literal> valueOf(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      return Optional.of(literal);
    }
    return Exprs.anyMatch(expr, Casts::varies) ? Optional.empty() : functions.evaluate(expr);
  }

  /// A constant's value. One that fails stays as it is, since its branch may never be taken.
  public Expr fold(Expr expr) {
    try {
      return valueOf(expr).map(Expr.class::cast).orElse(expr);
    } catch (SluiceException _) {
      return expr;
    }
  }

  /// A constant as a literal, and of that type if it holds the value exactly. Anything else stays
  /// as it is.
  Expr narrow(Expr expr, SqlType type) {
    if (expr.type().equals(type)) {
      return expr;
    }
    if (isOfPlaceholders(expr)) {
      return converted(Slots.Conversion.NARROW, expr, type, expr);
    }
    return fold(expr) instanceof Expr.Literal value ? exactly(value, type).orElse(value) : expr;
  }

  private boolean isOfPlaceholders(Expr expr) {
    return slots != null && Placeholders.occurIn(expr) && !Exprs.anyMatch(expr, Casts::varies);
  }

  private Expr converted(Slots.Conversion conversion, Expr input, SqlType type, Expr otherwise) {
    return requireNonNullElse(requireNonNull(slots).convert(conversion, input, type), otherwise);
  }

  /// Reads text that is not known yet as [#typed] would.
  private Expr read(Expr text, SqlType type, int offset) {
    Expr value =
        slots == null
            ? cast(text, type, false, offset)
            : slots.convert(Slots.Conversion.READ, text, type);
    if (value == null) {
      throw SluiceException.unsupported("a placeholder for text that is no constant").at(offset);
    }
    return value;
  }

  private static boolean varies(Expr expr) {
    return expr instanceof Expr.ColumnRef
        || expr instanceof Expr.Subquery
        || (expr instanceof Expr.Call call && call.volatility() == Volatility.VOLATILE);
  }

  private Expr typed(Operand unknown, SqlType type) {
    if (type.kind().isObjectName()) {
      return namer.name(typed(unknown, SqlType.TEXT), type, true, unknown.offset());
    }
    Expr later = Placeholders.textOf(unknown.expr());
    if (later != null) {
      return read(later, type, unknown.offset());
    }
    onTyped.accept(unknown.expr(), type);
    if (!(unknown.expr() instanceof Expr.Literal(_, String text))) {
      return new Expr.Literal(type, null);
    }
    if (Category.of(type.kind()) == Category.DATETIME) {
      Optional<Expr> moment = RelativeTimes.of(text, type, functions, unknown.offset());
      if (moment.isPresent()) {
        return cast(moment.get(), type, false, unknown.offset());
      }
    }
    try {
      return new Expr.Literal(type, TextForm.of(type, functions.zone()).parse(text));
    } catch (SluiceException malformed) {
      throw malformed.at(unknown.offset());
    }
  }

  /// The same value in another type of its category, if that type holds it exactly.
  private Optional<Expr.Literal> exactly(Expr.Literal literal, SqlType type) {
    boolean crossesZones =
        (literal.type().kind() == TypeKind.TIMESTAMPTZ) != (type.kind() == TypeKind.TIMESTAMPTZ)
            && !functions.zone().normalized().equals(ZoneOffset.UTC);
    return literal.value() != null
            && (crossesZones || Category.of(literal.type().kind()) != Category.of(type.kind()))
        ? Optional.empty()
        : Literals.exactly(literal, type);
  }

  Expr cast(Expr input, SqlType type, boolean isExplicit, int offset) {
    if (input.type().equals(type)) {
      return input;
    }
    if (type.kind().isObjectName()) {
      SqlType given = input.type().kind().isString() ? SqlType.TEXT : SqlType.OID;
      return namer.name(cast(input, given, false, offset), type, false, offset);
    }
    if (type.kind().isFloat()
        && input instanceof Expr.Cast(Expr.Literal(var from, String digits), var to, var written, _)
        && from.equals(SqlType.TEXT)
        && to.isVariableNumeric()
        && !written) {
      return typed(new Operand(new Expr.Literal(SqlType.UNKNOWN, digits), offset), type);
    }
    Expr cast = new Expr.Cast(input, type, isExplicit, new Position(offset));
    if (Placeholders.isPlaceholder(input)) {
      return converted(
          isExplicit ? Slots.Conversion.EXPLICIT_CAST : Slots.Conversion.CAST, input, type, cast);
    }
    if (!(input instanceof Expr.Literal literal)) {
      return cast;
    }
    // The common cases skip the executor, which matters in a long list of values.
    BigDecimal number = Literals.exactNumber(literal);
    if (number != null && type.kind() == TypeKind.DOUBLE) {
      return new Expr.Literal(type, number.doubleValue());
    }
    Optional<Expr.Literal> same = exactly(literal, type);
    return same.isPresent() ? same.get() : fold(cast);
  }
}
