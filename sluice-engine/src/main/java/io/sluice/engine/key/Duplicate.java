package io.sluice.engine.key;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A key that stands twice in a unique index.
///
/// @param values boxed as `TypeKind` says
public record Duplicate(TableDefinition table, Index index, List<@Nullable Object> values) {
  public SluiceException asViolation(ZoneId zone) {
    return new SluiceException(
            SqlState.UNIQUE_VIOLATION,
            "duplicate key value violates unique constraint \"%s\"".formatted(index.name()))
        .detail(describe(zone) + " already exists.");
  }

  /// For a statement that writes the table anew.
  public SluiceException asFailedIndex(ZoneId zone) {
    return new SluiceException(
            SqlState.UNIQUE_VIOLATION,
            "could not create unique index \"%s\"".formatted(index.name()))
        .detail(describe(zone) + " is duplicated.");
  }

  SluiceException asConflict() {
    return new SluiceException(
            SqlState.SERIALIZATION_FAILURE,
            "could not serialize access due to a concurrent insert into \"%s\""
                .formatted(table.name()))
        .detail(
            "%s of unique constraint \"%s\" was added by another transaction."
                .formatted(describe(ZoneOffset.UTC), index.name()));
  }

  private String describe(ZoneId zone) {
    List<String> names = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (int ordinal : index.ordinals()) {
      ColumnDefinition column = table.columns().get(ordinal);
      Object value = values.get(names.size());
      names.add(Quoting.name(column.name()));
      texts.add(value == null ? "null" : TextForm.of(column.type(), zone).formatValue(value));
    }
    return "Key (%s)=(%s)".formatted(String.join(", ", names), String.join(", ", texts));
  }
}
