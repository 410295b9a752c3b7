package io.sluice.bench.random;

import java.util.List;
import java.util.stream.IntStream;

/// A table, a CTE or a query.
///
/// @param rows a bound on its rows, which keeps joins and correlated subqueries small
record Source(String sql, List<Term> columns, long rows) {
  /// As an item of FROM, under a new name.
  Source aliased(String prefix, Dice dice) {
    String alias = dice.newName("r");
    List<Term> named =
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Term("c" + i, columns.get(i).kind()))
            .toList();
    return new Source(
        "%s%s AS %s (%s)".formatted(prefix, sql, alias, Term.list(named)),
        named.stream().map(column -> new Term(alias + "." + column.sql(), column.kind())).toList(),
        rows);
  }

  List<Kind> kinds() {
    return columns.stream().map(Term::kind).toList();
  }
}
