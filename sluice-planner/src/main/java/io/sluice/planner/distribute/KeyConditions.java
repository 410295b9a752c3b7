package io.sluice.planner.distribute;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.function.FunctionCatalog;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Optional;

/// Finds the values to which a predicate confines columns.
record KeyConditions(FunctionCatalog functions) {
  /// Up to here, distinct integers are distinct doubles.
  private static final double MAX_EXACT_INTEGER = 0x1p53;

  private static final int MAX_EXACT_DIGITS = 15;

  /// More than any zone has ever skipped.
  private static final Duration LONGEST_GAP = Duration.ofDays(2);

  /// What holds of the rows for which the predicate is true.
  KeyValues of(Expr predicate) {
    return switch (predicate) {
      case Expr.And(var terms) -> KeyValues.allOf(terms.stream().map(this::of).toList());
      case Expr.Or(var terms) -> KeyValues.anyOf(terms.stream().map(this::of).toList());
      case Expr.Compare(var operator, var left, var right)
          when operator == Comparison.EQUAL || operator == Comparison.NOT_DISTINCT ->
          left instanceof Expr.Literal ? among(right, List.of(left)) : among(left, List.of(right));
      case Expr.InList(var value, var candidates) ->
          among(value, candidates.stream().filter(each -> !isNull(each)).toList());
      case Expr.IsNull(var value) -> among(value, List.of(new Expr.Literal(value.type(), null)));
      case Expr.ColumnRef flag -> among(flag, List.of(Expr.TRUE));
      case Expr.Not(Expr.ColumnRef flag) -> among(flag, List.of(Expr.FALSE));
      default -> KeyValues.ANY;
    };
  }

  /// The column that always hashes as the expression does, if there is one.
  static Optional<Column> hashedAs(Expr value) {
    Expr inner = value;
    while (inner instanceof Expr.Cast cast) {
      inner = cast.input();
    }
    if (!(inner instanceof Expr.ColumnRef(Column column))) {
      return Optional.empty();
    }
    boolean keepsHash =
        value instanceof Expr.ColumnRef
            || Spread.hashed(List.of(column))
                .projected(List.of(new Plan.Assignment(column, value)))
                .keepsTogether(List.of(column));
    return keepsHash ? Optional.of(column) : Optional.empty();
  }

  private KeyValues among(Expr value, List<? extends Expr> candidates) {
    if (!candidates.stream().allMatch(Expr.Literal.class::isInstance)) {
      return KeyValues.ANY;
    }
    List<Expr.Literal> constants = candidates.stream().map(Expr.Literal.class::cast).toList();
    Optional<Column> column = hashedAs(value);
    if (column.isPresent()) {
      return KeyValues.of(column.get(), constants);
    }
    if (!(value instanceof Expr.Cast cast)
        || !constants.stream().allMatch(each -> isNull(each) || hasOneSource(cast, each))) {
      return KeyValues.ANY;
    }
    return among(cast.input(), constants.stream().map(each -> castBack(cast, each)).toList());
  }

  /// Whether the cast gives the result for one value at most, which the opposite cast finds.
  private boolean hasOneSource(Expr.Cast cast, Expr.Literal result) {
    SqlType from = cast.input().type();
    return switch (cast.type().kind()) {
      case DOUBLE ->
          from.isFixedNumeric()
              ? from.precision() <= MAX_EXACT_DIGITS
              : from.kind().isInteger()
                  && result.value() instanceof Double number
                  && Math.abs(number) < MAX_EXACT_INTEGER;
      case TIMESTAMP -> from.kind() == TypeKind.DATE;
      case TIMESTAMPTZ ->
          (from.kind() == TypeKind.DATE || from.kind() == TypeKind.TIMESTAMP)
              && cast.type().equals(SqlType.of(TypeKind.TIMESTAMPTZ))
              && result.value() instanceof Long micros
              && !followsGap(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
      default -> false;
    };
  }

  /// A local time that the zone skipped stands for the same instant as a later one.
  private boolean followsGap(Instant instant) {
    ZoneOffsetTransition last =
        functions.zone().getRules().previousTransition(instant.plusSeconds(1));
    return last != null && last.isGap() && instant.isBefore(last.getInstant().plus(LONGEST_GAP));
  }

  /// A literal, unless it cannot be computed now.
  private Expr castBack(Expr.Cast cast, Expr.Literal result) {
    SqlType type = cast.input().type();
    Expr back = new Expr.Cast(result, type, true, Position.NONE);
    try {
      return functions.evaluate(back).map(Expr.class::cast).orElse(back);
    } catch (SluiceException _) {
      // No value of the type gives that result, so any stands in for it.
      return new Expr.Literal(type, null);
    }
  }

  private static boolean isNull(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value() == null;
  }
}
