package io.sluice.sql.bind;

import io.sluice.sql.syntax.Modification;
import java.util.List;

/// Binds the statements that change a table.
final class ModificationBinder {
  private final Context context;

  ModificationBinder(Context context) {
    this.context = context;
  }

  /// @param ctes the statement's own, which the scope has already
  BoundQuery bind(Modification modification, Scope scope, List<Cte> ctes) {
    return switch (modification) {
      case Modification.Insert insert -> new InsertBinder(context).bind(insert, scope, ctes);
    };
  }
}
