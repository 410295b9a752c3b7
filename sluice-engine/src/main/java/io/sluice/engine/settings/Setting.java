package io.sluice.engine.settings;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One setting: its name, its default, and how its values are read and shown.
///
/// @param parse gives null for a value that the setting does not take
/// @param accepted says what it takes, for the error
public record Setting<T>(
    String name,
    Class<T> type,
    T initial,
    Function<List<String>, @Nullable T> parse,
    Function<T, String> show,
    String accepted) {
  private static final Pattern QUANTITY =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *([a-zA-Z]*)");

  private record Unit(String symbol, long size) {}

  /// As in PostgreSQL, a kilobyte has 1,024 bytes. Units ascend, and "" is that of a bare number.
  private static final List<Unit> BYTES =
      List.of(
          new Unit("B", 1),
          new Unit("", 1 << 10),
          new Unit("kB", 1 << 10),
          new Unit("MB", 1 << 20),
          new Unit("GB", 1 << 30),
          new Unit("TB", 1L << 40));

  private static final List<Unit> TIME =
      List.of(
          new Unit("", 1),
          new Unit("ms", 1),
          new Unit("s", 1_000),
          new Unit("min", 60_000),
          new Unit("h", 3_600_000),
          new Unit("d", 86_400_000));

  static Setting<Boolean> flag(String name, boolean initial) {
    return new Setting<>(
        name,
        Boolean.class,
        initial,
        joined(Setting::parseFlag),
        on -> on ? "on" : "off",
        "on or off");
  }

  static Setting<Long> count(String name, long initial, long min, long max) {
    return quantity(
        name,
        initial,
        min,
        max,
        List.of(new Unit("", 1)),
        // Formatting a number would load the data of locales at every start.
        "a whole number from " + min + " to " + max);
  }

  static <E extends Enum<E>> Setting<E> choice(String name, Class<E> type, E initial) {
    List<E> choices = List.of(type.getEnumConstants());
    Function<E, String> show = choice -> choice.name().toLowerCase(Locale.ROOT);
    Function<String, @Nullable E> parse =
        text ->
            choices.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElse(null);
    return new Setting<>(
        name,
        type,
        initial,
        joined(parse),
        show,
        choices.stream().map(show).collect(Collectors.joining(" or ")));
  }

  static Setting<Long> bytes(String name, long initial, long min) {
    return quantity(
        name,
        initial,
        min,
        1L << 60,
        BYTES,
        "a size of at least %s, such as '64MB'".formatted(show(min, BYTES)));
  }

  static Setting<Long> milliseconds(String name) {
    return quantity(name, 0, 0, Integer.MAX_VALUE, TIME, "a time such as '30s', or 0 for none");
  }

  static Setting<String> text(
      String name, String initial, Predicate<String> isValid, String accepted) {
    return new Setting<>(
        name,
        String.class,
        initial,
        joined(value -> isValid.test(value) ? value : null),
        value -> value,
        accepted);
  }

  /// One whose value nothing shows.
  static Setting<String> secret(String name) {
    return new Setting<>(
        name,
        String.class,
        "",
        joined(value -> value),
        value -> value.isEmpty() ? "" : "<redacted>",
        "any text");
  }

  /// One that can only be set to the value that it has.
  static Setting<String> fixed(String name, String value, String... synonyms) {
    Function<String, @Nullable String> parse =
        text -> {
          if (!text.equalsIgnoreCase(value)
              && Arrays.stream(synonyms).noneMatch(text::equalsIgnoreCase)) {
            throw SluiceException.unsupported(
                "a value of %s other than '%s'".formatted(name, value));
          }
          return value;
        };
    return new Setting<>(name, String.class, value, joined(parse), same -> same, value);
  }

  /// One that describes the session, and that no statement sets.
  static Setting<String> readOnly(String name, String initial) {
    Function<List<String>, @Nullable String> parse =
        _ -> {
          throw new SluiceException(
              SqlState.CANT_CHANGE_RUNTIME_PARAM,
              "parameter \"%s\" cannot be changed".formatted(name));
        };
    return new Setting<>(name, String.class, initial, parse, same -> same, initial);
  }

  /// Reads the values of `SET` as one text.
  static <T> Function<List<String>, @Nullable T> joined(Function<String, @Nullable T> parse) {
    return values -> parse.apply(String.join(", ", values));
  }

  private static Setting<Long> quantity(
      String name, long initial, long min, long max, List<Unit> units, String accepted) {
    return new Setting<>(
        name,
        Long.class,
        initial,
        joined(text -> parseQuantity(text, min, max, units)),
        value -> show(value, units),
        accepted);
  }

  private static @Nullable Boolean parseFlag(String text) {
    try {
      return (Boolean) TextForm.of(SqlType.BOOLEAN).parse(text);
    } catch (SluiceException notBoolean) {
      return null;
    }
  }

  private static @Nullable Long parseQuantity(String text, long min, long max, List<Unit> units) {
    Matcher parts = QUANTITY.matcher(text.strip());
    for (Unit unit : parts.matches() ? units : List.<Unit>of()) {
      if (unit.symbol().equalsIgnoreCase(parts.group(2))) {
        long value = Math.round(Double.parseDouble(parts.group(1)) * unit.size());
        return value >= min && value <= max ? value : null;
      }
    }
    return null;
  }

  private static String show(long value, List<Unit> units) {
    Unit largest =
        units.reversed().stream()
            .filter(unit -> value % unit.size() == 0)
            .findFirst()
            .orElseThrow();
    return value == 0 ? "0" : value / largest.size() + largest.symbol();
  }
}
