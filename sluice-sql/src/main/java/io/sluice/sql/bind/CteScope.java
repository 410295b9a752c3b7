package io.sluice.sql.bind;

import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The `WITH` queries in sight, innermost first.
record CteScope(@Nullable Entry entry, @Nullable CteScope outer) {
  static final CteScope EMPTY = new CteScope(null, null);

  sealed interface Entry permits Cte, RecursiveCtes, Barrier {}

  /// A construct in which no recursive query around it may refer to itself.
  record Barrier(String construct) implements Entry {}

  /// Those that are bound already. Each comes before those that it reads.
  List<Cte> defined() {
    List<Cte> ctes = new ArrayList<>();
    for (CteScope scope = this; scope != null; scope = scope.outer) {
      if (scope.entry instanceof Cte cte) {
        ctes.add(cte);
      } else if (scope.entry instanceof RecursiveCtes clause) {
        ctes.addAll(clause.defined().reversed());
      }
    }
    return ctes;
  }

  /// The rows of the previous round, if the name is a recursive query's own. Otherwise the query of
  /// that name, if there is one, is [#defined] from now on.
  @Nullable Rows selfReference(Name name) {
    Barrier barrier = null;
    for (CteScope scope = this; scope != null; scope = scope.outer) {
      if (scope.entry instanceof Barrier crossed) {
        barrier = crossed;
      } else if (scope.entry instanceof Cte cte && cte.name().equals(name.text())) {
        return null;
      } else if (scope.entry instanceof RecursiveCtes clause && clause.declares(name)) {
        return clause.refer(name, barrier);
      }
    }
    return null;
  }
}
