package io.sluice.bench.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// What an expression can name.
///
/// @param own its own query's columns, or what it is grouped by
/// @param depth how many more levels of queries may nest
/// @param runs how often the query may have to be run
record Scope(List<Term> own, List<Term> outer, List<Source> tables, int depth, long runs) {
  Scope with(List<Term> columns, long rows) {
    return new Scope(columns, outer, tables, depth, runs * Math.max(rows, 1));
  }

  /// For a subquery.
  Scope inner() {
    List<Term> visible = new ArrayList<>(outer);
    visible.addAll(own);
    return new Scope(List.of(), visible, tables, depth - 1, runs);
  }

  /// For an aggregate's argument, which would belong to the outer query if it named only that.
  Scope local() {
    return new Scope(own, List.of(), tables, 0, runs);
  }

  Scope withTable(Source table) {
    List<Source> more = new ArrayList<>(tables);
    Collections.addAll(more, table, table, table);
    return new Scope(own, outer, more, depth, runs);
  }
}
