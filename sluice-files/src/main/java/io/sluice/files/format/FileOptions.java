package io.sluice.files.format;

import io.sluice.data.error.Misfit;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The options of one statement. Whatever nobody asks for is unknown.
public final class FileOptions {
  private final Map<String, String> values;
  private final List<Misfit> misfits;
  private final Consumer<String> notices;
  private final Set<String> known = new TreeSet<>();

  public FileOptions(Map<String, String> values) {
    this(values, List.of(), _ -> {});
  }

  /// @param misfits what has stopped earlier attempts of the statement
  public FileOptions(Map<String, String> values, List<Misfit> misfits, Consumer<String> notices) {
    this.notices = notices;
    this.values = values;
    this.misfits = misfits;
  }

  /// Tells the user of a choice that an option could change.
  public void notice(String message) {
    notices.accept(message);
  }

  List<Misfit> misfits() {
    return misfits;
  }

  /// The value given under a name or one of its synonyms.
  public @Nullable String text(String name, String... synonyms) {
    known.add(name);
    String value = values.get(name);
    for (String synonym : synonyms) {
      known.add(synonym);
      if (values.containsKey(synonym)) {
        if (value != null) {
          throw new SluiceException(
              SqlState.SYNTAX_ERROR, "option \"" + name + "\" is given more than once");
        }
        value = values.get(synonym);
      }
    }
    return value;
  }

  /// The value in lower case.
  public String keyword(String name, String fallback) {
    String value = text(name);
    return value == null ? fallback : value.toLowerCase(Locale.ROOT);
  }

  public boolean flag(String name, boolean fallback) {
    return switch (keyword(name, Boolean.toString(fallback))) {
      case "true", "on", "1" -> true;
      case "false", "off", "0" -> false;
      default -> throw invalid(name, "true or false");
    };
  }

  public int integer(String name, int fallback, int min, int max) {
    String value = text(name);
    if (value == null) {
      return fallback;
    }
    long number = value.matches("-?\\d{1,18}") ? Long.parseLong(value) : Long.MIN_VALUE;
    if (number < min || number > max) {
      throw invalid(name, "an integer from " + min + " to " + max);
    }
    return (int) number;
  }

  /// Raises 0A000 for options that other databases have.
  public void refuse(String... names) {
    for (String name : names) {
      if (values.containsKey(name)) {
        throw SluiceException.unsupported("option \"" + name + "\"");
      }
    }
  }

  /// Call this after asking for every option that applies.
  public void rejectUnknown() {
    for (String name : new TreeSet<>(values.keySet())) {
      if (!known.contains(name)) {
        throw new SluiceException(SqlState.SYNTAX_ERROR, "option \"" + name + "\" not recognized")
            .hint("The options here are " + String.join(", ", known) + ".");
      }
    }
  }

  public static SluiceException invalid(String name, String expected) {
    return new SluiceException(
        SqlState.INVALID_PARAMETER_VALUE, "option \"" + name + "\" must be " + expected);
  }
}
