package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.sql.syntax.SequenceOption;
import io.sluice.sql.type.Literals;
import io.sluice.sql.type.TypeNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Makes a sequence's rules of the options of one statement.
final class SequenceOptions {
  /// By their quantities, or else their classes.
  private final Map<Object, SequenceOption> options = new HashMap<>();

  private final int offset;

  SequenceOptions(List<SequenceOption> written, int offset) {
    this.offset = offset;
    for (SequenceOption option : written) {
      if (options.put(
              option instanceof SequenceOption.Amount amount
                  ? amount.quantity()
                  : option.getClass(),
              option)
          != null) {
        throw Errors.at(option.offset(), SqlState.SYNTAX_ERROR, "conflicting or redundant options");
      }
    }
  }

  <T extends SequenceOption> Optional<T> get(Class<T> kind) {
    return Optional.ofNullable(kind.cast(options.get(kind)));
  }

  void refuse(Class<? extends SequenceOption> kind, String words) {
    get(kind)
        .ifPresent(
            option -> {
              throw Errors.at(
                  option.offset(),
                  SqlState.SYNTAX_ERROR,
                  "the sequence option %s is not allowed here",
                  words);
            });
  }

  /// @param type unless an option has another
  SequenceDefinition.Rules newRules(SqlType type) {
    SqlType chosen = type(type);
    long increment = number(SequenceOption.Quantity.INCREMENT).orElse(1L);
    long min = min(chosen, increment);
    long max = max(chosen, increment);
    return rules(chosen, increment > 0 ? min : max, increment, min, max, 1, false);
  }

  /// A bound that was the old type's own becomes the new type's.
  SequenceDefinition.Rules changed(SequenceDefinition.Rules old) {
    SqlType type = type(old.type());
    long increment = number(SequenceOption.Quantity.INCREMENT).orElse(old.increment());
    long min =
        options.containsKey(SequenceOption.Quantity.MINVALUE)
            ? min(type, increment)
            : old.min() == ~greatest(old.type()) ? ~greatest(type) : old.min();
    long max =
        options.containsKey(SequenceOption.Quantity.MAXVALUE)
            ? max(type, increment)
            : old.max() == greatest(old.type()) ? greatest(type) : old.max();
    return rules(type, old.start(), increment, min, max, old.cache(), old.cycles());
  }

  /// The value that comes next, if the options set it.
  Optional<Long> restart(SequenceDefinition.Rules rules) {
    if (!options.containsKey(SequenceOption.Quantity.RESTART)) {
      return Optional.empty();
    }
    long value = number(SequenceOption.Quantity.RESTART).orElse(rules.start());
    requireWithin(rules, "RESTART", value);
    return Optional.of(value);
  }

  void requireWithin(SequenceDefinition.Rules rules, String what, long value) {
    require(
        value >= rules.min(),
        "%s value (%s) cannot be less than MINVALUE (%s)".formatted(what, value, rules.min()));
    require(
        value <= rules.max(),
        "%s value (%s) cannot be greater than MAXVALUE (%s)".formatted(what, value, rules.max()));
  }

  /// The start, the cache and whether it cycles are those given unless an option has others.
  private SequenceDefinition.Rules rules(
      SqlType type, long start, long increment, long min, long max, long cache, boolean cycles) {
    SequenceDefinition.Rules rules =
        new SequenceDefinition.Rules(
            type,
            number(SequenceOption.Quantity.START).orElse(start),
            increment,
            min,
            max,
            number(SequenceOption.Quantity.CACHE).orElse(cache),
            get(SequenceOption.Cycle.class).map(SequenceOption.Cycle::cycles).orElse(cycles));
    require(increment != 0, "INCREMENT must not be zero");
    require(
        max <= greatest(type),
        "MAXVALUE (%s) is out of range for sequence data type %s".formatted(max, type));
    require(
        min >= ~greatest(type),
        "MINVALUE (%s) is out of range for sequence data type %s".formatted(min, type));
    require(min < max, "MINVALUE (%s) must be less than MAXVALUE (%s)".formatted(min, max));
    requireWithin(rules, "START", rules.start());
    require(rules.cache() > 0, "CACHE (%s) must be greater than zero".formatted(rules.cache()));
    return rules;
  }

  private SqlType type(SqlType otherwise) {
    SqlType type =
        get(SequenceOption.As.class).map(as -> TypeNames.resolve(as.type())).orElse(otherwise);
    require(
        List.of(SqlType.SMALLINT, SqlType.INTEGER, SqlType.BIGINT).contains(type),
        "the type of a sequence or an identity column must be smallint, integer, or bigint");
    return type;
  }

  private long min(SqlType type, long increment) {
    return number(SequenceOption.Quantity.MINVALUE).orElse(increment < 0 ? ~greatest(type) : 1);
  }

  private long max(SqlType type, long increment) {
    return number(SequenceOption.Quantity.MAXVALUE).orElse(increment < 0 ? -1 : greatest(type));
  }

  private static long greatest(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> Short.MAX_VALUE;
      case INTEGER -> Integer.MAX_VALUE;
      default -> Long.MAX_VALUE;
    };
  }

  private Optional<Long> number(SequenceOption.Quantity quantity) {
    if (!(options.get(quantity) instanceof SequenceOption.Amount(_, String number, int place))
        || number == null) {
      return Optional.empty();
    }
    if (Literals.numeral(number.replaceFirst("^\\+", ""), place)
        instanceof Expr.Literal(_, Long value)) {
      return Optional.of(value);
    }
    throw Errors.at(
        place,
        number.matches("[-+]?[\\d_]+")
            ? SqlState.NUMERIC_VALUE_OUT_OF_RANGE
            : SqlState.INVALID_TEXT_REPRESENTATION,
        "\"%s\" is not a value of type bigint",
        number);
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new SluiceException(SqlState.INVALID_PARAMETER_VALUE, otherwise).at(offset);
    }
  }
}
