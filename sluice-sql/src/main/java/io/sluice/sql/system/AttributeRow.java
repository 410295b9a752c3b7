package io.sluice.sql.system;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeOid;
import io.sluice.plan.catalog.ColumnDefinition;
import org.jspecify.annotations.Nullable;

/// A row of `pg_attribute`.
record AttributeRow(ClassRow relation, ColumnDefinition definition, int number)
    implements SystemRow {
  /// That of an identity column does not count.
  static boolean hasDefault(ColumnDefinition column) {
    return column.defaultValue() != null && column.identity() == null;
  }

  @Override
  public @Nullable Object get(String column, SystemCatalog system) {
    SqlType type = definition.type();
    boolean isOwn = relation.index() == null;
    return switch (column) {
      case "attrelid" -> relation.oid();
      case "attname" -> definition.name();
      case "attnum" -> number;
      case "atttypid" -> TypeOid.oidOf(type);
      case "attlen" -> TypeOid.lengthOf(type);
      case "atttypmod" -> TypeOid.modifierOf(type);
      case "attndims" -> type.element() == null ? 0 : 1;
      case "attbyval", "attalign", "attstorage", "attcollation" ->
          TypeRow.of(type).get(column.replace("att", "typ"), system);
      case "attnotnull" -> isOwn && definition.notNull();
      case "atthasdef" -> isOwn && hasDefault(definition);
      case "attidentity" ->
          !isOwn || definition.identity() == null
              ? ""
              : definition.identity() == ColumnDefinition.Identity.ALWAYS ? "a" : "d";
      default -> null;
    };
  }
}
