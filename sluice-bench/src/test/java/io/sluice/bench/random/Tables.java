package io.sluice.bench.random;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Random tables, from empty to several chunks, with NULLs, repeats and extreme values.
record Tables(List<Source> sources, List<String> inserts) {
  private static final List<Integer> SIZES = List.of(0, 1, 4, 7, 12, 20);
  private static final int COPIES_IN_LARGE = 250;

  /// Even, with hot keys that the small tables have too, and mostly NULL.
  private static final List<String> LARGE_KEYS =
      List.of(
          "k / 2 + i * i % 997",
          "CASE WHEN i % 3 = 0 THEN 1 WHEN i % 7 = 0 THEN 2 ELSE k / 2 + i * i % 997 END",
          "CASE WHEN i % 5 < 2 THEN k / 2 + i * i % 997 END");

  static Tables random(Dice dice) {
    List<Source> sources = new ArrayList<>();
    List<String> inserts = new ArrayList<>();
    for (int size : SIZES) {
      List<Term> columns = new ArrayList<>(List.of(new Term("k", Kind.INT)));
      Kind.ALL.stream()
          .filter(_ -> dice.chance(0.6))
          .forEach(kind -> columns.add(new Term(dice.newName("v"), kind)));
      Source table = new Source("t" + size, columns, size);
      sources.add(table);
      double nullShare = dice.pick(List.of(0.0, 0.15, 0.15, 0.6));
      // Several statements, so that rows land on several nodes.
      for (int left = size; left > 0; left -= 3) {
        inserts.add(
            IntStream.range(0, Math.min(left, 3))
                .mapToObj(
                    _ ->
                        table.kinds().stream()
                            .map(kind -> kind.literal(dice, nullShare))
                            .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "INSERT INTO " + table.sql() + " VALUES ", "")));
      }
    }
    Source last = sources.getLast();
    sources.add(new Source("large", last.columns(), last.rows() * COPIES_IN_LARGE));
    inserts.add(
        "INSERT INTO large SELECT %s, %s FROM %s, generate_series(1, %d) i"
            .formatted(
                dice.pick(LARGE_KEYS),
                Term.list(last.columns().subList(1, last.columns().size())),
                last.sql(),
                COPIES_IN_LARGE)
            .replace(",  FROM", " FROM"));
    return new Tables(sources, inserts);
  }

  /// @param placement gives each table's DISTRIBUTE BY clause, or nothing
  List<String> statements(Function<Source, String> placement) {
    List<String> statements = new ArrayList<>();
    for (Source table : sources) {
      String columns =
          table.columns().stream()
              .map(each -> each.sql() + " " + each.kind().sql)
              .collect(Collectors.joining(", "));
      statements.add("DROP TABLE IF EXISTS " + table.sql());
      statements.add(
          "CREATE TABLE %s (%s) %s".formatted(table.sql(), columns, placement.apply(table)));
    }
    statements.addAll(inserts);
    statements.add("ANALYZE " + String.join(", ", sources.stream().map(Source::sql).toList()));
    return statements;
  }
}
