package io.sluice.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that changes a table, and with `RETURNING` gives rows.
public sealed interface Modification extends Query {
  List<Item> returning();

  /// @param source none for `DEFAULT VALUES`
  record Insert(
      List<Name> table,
      @Nullable Name alias,
      List<Name> columns,
      @Nullable Query source,
      List<Item> returning,
      int offset)
      implements Modification {}
}
