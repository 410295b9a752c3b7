package io.sluice.sql.system;

import io.sluice.plan.catalog.Index;
import org.jspecify.annotations.Nullable;

/// A row of `pg_constraint`.
///
/// @param index the oid of a key's index, or 0
record ConstraintRow(long oid, ClassRow table, long index, TableConstraint constraint)
    implements SystemRow {
  @Override
  public @Nullable Object get(String column, SystemCatalog system) {
    Index key = constraint.index();
    return switch (column) {
      case "oid" -> oid;
      case "conname" -> constraint.name();
      case "connamespace" -> table.namespace();
      case "conrelid" -> table.oid();
      case "conindid" -> index;
      case "contype" ->
          key != null
              ? (key.kind() == Index.Kind.PRIMARY_KEY ? "p" : "u")
              : constraint.check() != null ? "c" : "n";
      case "connoinherit" -> key != null;
      case "confupdtype", "confdeltype", "confmatchtype" -> " ";
      case "conkey" ->
          constraint.ordinals().isEmpty()
              ? null
              : constraint.ordinals().stream().map(ordinal -> ordinal + 1).toList();
      case "conbin" -> constraint.check() == null ? null : constraint.clause();
      default -> null;
    };
  }
}
