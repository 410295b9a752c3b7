package io.sluice.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// A query's last ORDER BY and LIMIT.
///
/// @param widened the query with a LIMIT that leaves room for the rows that tie with its last
record Ending(String widened, List<String> keys, int limit) {
  private static final int MOST_TIES = 20_000;
  private static final Pattern LIMIT = Pattern.compile("(?i)LIMIT\\s+(\\d+)\\s*$");
  private static final Pattern ORDER_BY = Pattern.compile("(?is).*ORDER\\s+BY(.*)");
  private static final Pattern NAME = Pattern.compile("(?i)\\b[a-z]\\w*\\b(?![(.])");
  private static final Set<String> KEYWORDS = Set.of("case", "when", "then", "else", "end");

  static Ending of(String sql) {
    Matcher limit = LIMIT.matcher(sql);
    boolean isLimited = limit.find();
    String unlimited = isLimited ? sql.substring(0, limit.start()) : sql;
    Matcher order = ORDER_BY.matcher(unlimited);
    List<String> keys = order.matches() ? split(order.group(1)) : List.of();
    if (!isLimited) {
      return new Ending(sql, keys, Integer.MAX_VALUE);
    }
    int rows = Integer.parseInt(limit.group(1));
    return new Ending(
        keys.isEmpty() ? unlimited : unlimited + " LIMIT " + (rows + MOST_TIES), keys, rows);
  }

  /// The outputs in which two rows must agree to be a tie. For a key that they do not settle, that
  /// is all of them, which allows fewer orders than SQL does.
  List<Integer> tiedColumns(List<String> labels) {
    List<String> names = labels.stream().map(label -> label.toLowerCase(Locale.ROOT)).toList();
    List<Integer> columns = new ArrayList<>();
    for (String key : keys) {
      List<Integer> read =
          key.matches("\\d+")
              ? List.of(Integer.parseInt(key) - 1)
              : NAME.matcher(key)
                  .results()
                  .map(name -> name.group().toLowerCase(Locale.ROOT))
                  .filter(name -> !KEYWORDS.contains(name))
                  .map(names::indexOf)
                  .toList();
      boolean isSettled = !read.isEmpty() && !read.contains(-1);
      columns.addAll(isSettled ? read : IntStream.range(0, names.size()).boxed().toList());
    }
    return columns;
  }

  /// None if the clause is a subquery's or a window's.
  private static List<String> split(String clause) {
    List<String> keys = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i <= clause.length(); i++) {
      char next = i < clause.length() ? clause.charAt(i) : ',';
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      if (depth < 0) {
        return List.of();
      }
      if (next == ',' && depth == 0) {
        keys.add(clause.substring(start, i).replaceAll("(?i)\\b(ASC|DESC)\\b", "").strip());
        start = i + 1;
      }
    }
    return keys;
  }
}
