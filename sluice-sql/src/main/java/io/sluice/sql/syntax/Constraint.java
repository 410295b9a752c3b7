package io.sluice.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A constraint as written, on a column or on its table.
public sealed interface Constraint extends Command.TableElement {
  @Nullable Name name();

  int offset();

  record NotNull(@Nullable Name name, Name column, int offset) implements Constraint {}

  record Check(@Nullable Name name, Expression condition, Excerpt text, int offset)
      implements Constraint {}

  /// `PRIMARY KEY` or `UNIQUE`.
  record Key(
      @Nullable Name name,
      boolean isPrimary,
      List<Name> columns,
      boolean nullsAreDistinct,
      List<Name> included,
      int offset)
      implements Constraint {}

  /// Either with `USING INDEX`.
  record KeyOfIndex(@Nullable Name name, boolean isPrimary, Name index, int offset)
      implements Constraint {}
}
