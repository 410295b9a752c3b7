package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.Placeholders;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The values of a statement's placeholders: its parameters, and then what the binder makes of
/// them.
///
/// The binder converts a literal at once, and the type that comes out may depend on the value. So
/// it converts a sample of each parameter, and notes the step here. Other values fit the plan if
/// the same steps give the same types. Only the binder changes it; afterwards it is thread-safe.
public final class Slots {
  enum Conversion {
    CAST,
    EXPLICIT_CAST,
    TIGHTEN,
    NARROW,

    /// Of a string, as of a quoted literal.
    READ,

    /// The binder has used the value itself, so only the same one fits.
    PIN;

    Expr apply(Casts casts, Expr input, SqlType type) {
      return switch (this) {
        case CAST, EXPLICIT_CAST -> casts.cast(input, type, this == EXPLICIT_CAST, -1);
        case TIGHTEN -> Literals.tighten(input);
        case NARROW -> casts.narrow(input, type);
        case READ ->
            casts.convert(
                new Operand(new Expr.Literal(SqlType.UNKNOWN, ((Expr.Literal) input).value()), -1),
                type);
        case PIN -> casts.fold(input);
      };
    }
  }

  private record Step(Conversion conversion, Expr input, SqlType type) {}

  private final Casts casts;
  private final List<Expr> parameters = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();
  private final List<Expr.Literal> samples;

  /// @param sample a NULL among them stays a literal, and so fits only a NULL
  public Slots(List<Expr.Literal> sample, FunctionCatalog functions) {
    casts =
        new Casts(
            functions,
            (_, _) -> {},
            (_, type, _, _) -> {
              throw SluiceException.unsupported("a placeholder of type " + type);
            },
            null);
    samples = typed(sample);
    for (Expr.Literal value : sample) {
      Expr placeholder = Placeholders.of(parameters.size(), samples.get(parameters.size()).type());
      parameters.add(
          value.value() == null
              ? value
              : isUnknown(value) ? Placeholders.untyped(placeholder) : placeholder);
    }
  }

  /// What `$1` and so on are bound as.
  public List<Expr> parameters() {
    return parameters;
  }

  /// The value of each slot, or null if the parameters do not fit the plan.
  ///
  /// @param given of the sample's types, and NULL where it is
  public @Nullable List<Expr.Literal> values(List<Expr.Literal> given) {
    List<Expr.Literal> values = typed(given);
    for (Step step : steps) {
      Expr.Literal sample = samples.get(values.size());
      Expr.Literal value = take(step, values);
      if (value == null
          || !(step.conversion() == Conversion.PIN
              ? value.equals(sample)
              : value.type().equals(sample.type()))) {
        return null;
      }
      values.add(value);
    }
    return values;
  }

  /// A placeholder for the converted input, or for [Conversion#PIN] its value. Null if that is no
  /// literal.
  @Nullable Expr convert(Conversion conversion, Expr input, SqlType type) {
    Step step = new Step(conversion, input, type);
    if (!steps.contains(step)) {
      Expr.Literal sample = take(step, samples);
      if (sample == null) {
        return null;
      }
      steps.add(step);
      samples.add(sample);
    }
    int slot = parameters.size() + steps.indexOf(step);
    return conversion == Conversion.PIN
        ? samples.get(slot)
        : Placeholders.of(slot, samples.get(slot).type());
  }

  private Expr.@Nullable Literal take(Step step, List<Expr.Literal> values) {
    try {
      return step.conversion().apply(casts, Placeholders.fill(step.input(), values), step.type())
                  instanceof Expr.Literal literal
              && literal.value() != null
          ? literal
          : null;
    } catch (SluiceException _) {
      // Binding the statement with its values raises it in its place.
      return null;
    }
  }

  private static List<Expr.Literal> typed(List<Expr.Literal> given) {
    List<Expr.Literal> values = new ArrayList<>();
    for (Expr.Literal value : given) {
      values.add(isUnknown(value) ? new Expr.Literal(SqlType.TEXT, value.value()) : value);
    }
    return values;
  }

  private static boolean isUnknown(Expr.Literal value) {
    return value.type().kind() == TypeKind.UNKNOWN;
  }
}
