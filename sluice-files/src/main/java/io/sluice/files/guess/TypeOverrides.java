package io.sluice.files.guess;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.files.format.FileOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Reads the TYPES option: `zip text, "Unit price" numeric(10,2)`.
public final class TypeOverrides {
  private static final Pattern ENTRY =
      Pattern.compile(
          """
          \\G\\s*+(?:"(?<quoted>(?:[^"]++|"")++)"|(?<bare>[^\\s",]++))\\s++
          (?<type>[A-Za-z][A-Za-z0-9\\x20]*+)
          (?:\\(\\s*+(?<precision>\\d{1,7})\\s*+(?:,\\s*+(?<scale>\\d{1,2})\\s*+)?\\))?
          \\s*+(?<array>\\[]\\s*+)?(?:,|\\z)
          """,
          Pattern.COMMENTS);

  private TypeOverrides() {}

  /// The types by column ordinal.
  public static Map<Integer, SqlType> parse(String option, List<String> names) {
    Map<Integer, SqlType> types = new HashMap<>();
    Matcher entry = ENTRY.matcher(option);
    for (int end = 0; end < option.length(); end = entry.end()) {
      if (!entry.find()) {
        throw FileOptions.invalid(
            "types", "names with types, as in 'zip text, price numeric(9,2)'");
      }
      String quoted = entry.group("quoted");
      String name = quoted != null ? quoted.replace("\"\"", "\"") : entry.group("bare");
      int ordinal = ordinal(name, names);
      SqlType type = type(entry);
      types.put(ordinal, entry.group("array") == null ? type : SqlType.arrayOf(type));
    }
    return types;
  }

  private static int ordinal(String name, List<String> names) {
    int[] similar =
        IntStream.range(0, names.size()).filter(i -> names.get(i).equalsIgnoreCase(name)).toArray();
    int ordinal = similar.length == 1 ? similar[0] : names.indexOf(name);
    if (ordinal < 0) {
      throw new SluiceException(
              SqlState.UNDEFINED_COLUMN,
              "column \"" + name + "\" of option \"types\" does not exist")
          .hint("The file's columns are " + String.join(", ", names) + ".");
    }
    return ordinal;
  }

  private static SqlType type(Matcher entry) {
    TypeKind kind = TypeKind.named(entry.group("type").strip());
    if (entry.group("precision") == null) {
      return new SqlType(kind, kind == TypeKind.CHAR ? 1 : 0, 0);
    }
    int precision = Integer.parseInt(entry.group("precision"));
    int scale = Integer.parseInt(Objects.requireNonNullElse(entry.group("scale"), "0"));
    boolean isValid =
        kind == TypeKind.NUMERIC
            ? precision <= Numerics.MAX_PRECISION && scale <= precision
            : (kind == TypeKind.VARCHAR || kind == TypeKind.CHAR) && scale == 0;
    if (!isValid || precision == 0) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "invalid modifier for type " + kind.sqlName() + " in option \"types\"");
    }
    return new SqlType(kind, precision, scale);
  }
}
