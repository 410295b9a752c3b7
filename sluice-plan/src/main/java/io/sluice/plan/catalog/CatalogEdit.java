package io.sluice.plan.catalog;

import java.util.List;

/// One step of a change to the catalog. The binder has checked it against the statement's snapshot,
/// so it fails only when another transaction has been there first.
public sealed interface CatalogEdit {
  record CreateSchema(String name) implements CatalogEdit {}

  /// The schema is empty by then.
  record DropSchema(String name) implements CatalogEdit {}

  /// A new table has no rows.
  record Create(Definition relation) implements CatalogEdit {}

  record Drop(Definition relation) implements CatalogEdit {}

  /// A table keeps its id and its rows, and so its types and distribution.
  record Redefine(Definition before, Definition after) implements CatalogEdit {}

  static List<CatalogEdit> replace(Definition before, Definition after) {
    return List.of(new Drop(before), new Create(after));
  }
}
