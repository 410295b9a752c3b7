package io.sluice.engine.catalog;

import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.storage.ManifestEdit;
import java.util.List;

/// What one commit does to the durable part of the database. The edits come before the rows.
///
/// @param lastId no table or sequence has had a higher id so far
public record Delta(long lastId, List<CatalogEdit> edits, List<Rows> rows) {
  public Delta {
    edits = List.copyOf(edits);
    rows = List.copyOf(rows);
  }

  public record Rows(long tableId, ManifestEdit edit) {}

  boolean isEmpty() {
    return edits.isEmpty() && rows.isEmpty();
  }
}
