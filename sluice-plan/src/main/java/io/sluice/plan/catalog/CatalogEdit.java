package io.sluice.plan.catalog;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

  /// Creates, changes or drops a role. Nothing refers any more to one that is dropped.
  record SetRole(@Nullable Role before, @Nullable Role after) implements CatalogEdit {}

  /// A new object has [Acl#initial] until one of these follows.
  record SetAcl(Securable object, Acl before, Acl after) implements CatalogEdit {}

  /// An object that the statement has made takes the owner and grants of one that it has dropped.
  record KeepAcl(Securable from, Securable to) implements CatalogEdit {}

  /// Sets the oids of a schema or a relation, and of its parts. The binder never makes one.
  ///
  /// @param oids none once it is gone
  record Identify(RelationName name, Map<Part, Long> oids) implements CatalogEdit {}

  static List<CatalogEdit> replace(Definition before, Definition after) {
    return List.of(
        new Drop(before), new Create(after), new KeepAcl(before.fullName(), after.fullName()));
  }
}
