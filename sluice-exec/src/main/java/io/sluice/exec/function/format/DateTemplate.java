package io.sluice.exec.function.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A compiled template for dates, times and intervals.
record DateTemplate(List<Part> parts) {
  private static final List<String> MONTHS =
      List.of(
          "January February March April May June July August September October November December"
              .split(" ", -1));
  private static final List<String> DAYS =
      List.of("Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ", -1));
  private static final List<String> CAPITALIZED = List.of("Month", "Mon", "Day", "Dy");
  private static final List<Map.Entry<String, DateField>> LONGEST_FIRST =
      Arrays.stream(DateField.values())
          .flatMap(field -> field.spellings().stream().map(spelling -> Map.entry(spelling, field)))
          .sorted(Comparator.comparingInt(entry -> -entry.getKey().length()))
          .toList();

  /// @param text the pattern as it is spelled, or the text to copy
  /// @param isPadded false after `FM`
  /// @param suffix `TH`, `th` or nothing
  /// @param words what the field's values print as, from its first on, if they are words
  record Part(DateField field, String text, boolean isPadded, String suffix, List<String> words) {
    boolean isText() {
      return field == DateField.TEXT || field == DateField.SEPARATOR;
    }
  }

  static DateTemplate of(String template) {
    List<Part> parts = new ArrayList<>();
    for (int next = 0; next < template.length(); ) {
      boolean isFilled = Templates.isAt(template, next, "FM");
      boolean isTranslated = Templates.isAt(template, next, "TM");
      next += isFilled || isTranslated ? 2 : 0;
      Map.Entry<String, DateField> pattern = patternAt(template, next);
      if (pattern != null) {
        DateField field = pattern.getValue();
        String text = template.substring(next, next + pattern.getKey().length());
        next += text.length();
        String suffix =
            Templates.isAt(template, next, "TH") ? template.substring(next, next + 2) : "";
        next += template.startsWith("SP", next) ? 2 : suffix.length();
        boolean isName = field == DateField.MONTH_NAME || field == DateField.DAY_NAME;
        parts.add(
            new Part(
                field, text, !isFilled && !(isTranslated && isName), suffix, words(field, text)));
      } else if (next < template.length()) {
        StringBuilder text = new StringBuilder();
        boolean isQuoted = template.charAt(next) == '"';
        next = Templates.readText(template, next, text);
        for (int character : text.codePoints().toArray()) {
          DateField field =
              !isQuoted && isSeparator(character) ? DateField.SEPARATOR : DateField.TEXT;
          parts.add(new Part(field, Character.toString(character), false, "", List.of()));
        }
      }
    }
    return new DateTemplate(List.copyOf(parts));
  }

  static boolean isSeparator(int character) {
    return character < 0x7F && !Character.isLetterOrDigit(character);
  }

  private static Map.@Nullable Entry<String, DateField> patternAt(String template, int index) {
    for (Map.Entry<String, DateField> entry : LONGEST_FIRST) {
      String spelling = entry.getKey();
      if (Templates.isAt(template, index, spelling)
          || CAPITALIZED.stream()
              .anyMatch(
                  name -> name.equalsIgnoreCase(spelling) && template.startsWith(name, index))) {
        return entry;
      }
    }
    return null;
  }

  /// In the letter case of the pattern.
  private static List<String> words(DateField field, String spelling) {
    boolean hasPeriods = spelling.contains(".");
    List<String> words =
        switch (field) {
          case MERIDIEM -> hasPeriods ? List.of("A.M.", "P.M.") : List.of("AM", "PM");
          case ERA -> hasPeriods ? List.of("A.D.", "B.C.") : List.of("AD", "BC");
          case MONTH_NAME -> spelling.length() == 3 ? abbreviated(MONTHS) : MONTHS;
          case DAY_NAME -> spelling.length() == 2 ? abbreviated(DAYS) : DAYS;
          case ROMAN_MONTH -> IntStream.rangeClosed(1, 12).mapToObj(Roman::format).toList();
          default -> List.of();
        };
    if (CAPITALIZED.contains(spelling)) {
      return words;
    }
    boolean isUpperCase = Character.isUpperCase(spelling.charAt(0));
    return words.stream()
        .map(word -> isUpperCase ? word.toUpperCase(Locale.ROOT) : word.toLowerCase(Locale.ROOT))
        .toList();
  }

  private static List<String> abbreviated(List<String> names) {
    return names.stream().map(name -> name.substring(0, 3)).toList();
  }
}
