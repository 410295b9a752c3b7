package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.Rights;
import io.sluice.plan.catalog.Securable;
import io.sluice.sql.syntax.Name;

/// Raises 42501, in PostgreSQL's words, for what a role may not do.
record Permissions(Rights rights) {
  /// Those of the session's role.
  static Permissions of(Catalog catalog) {
    return new Permissions(catalog.rights());
  }

  /// Any one of the privileges will do.
  void require(Definition relation, int offset, Privilege... privileges) {
    for (Privilege privilege : privileges) {
      if (rights.has(privilege, relation.fullName())) {
        return;
      }
    }
    throw denied(relation, offset);
  }

  void requireOnSchema(String schema, Privilege privilege, int offset) {
    if (!rights.has(privilege, new Securable.Schema(schema))) {
      throw denied("schema", schema, offset);
    }
  }

  void requireOwner(Definition relation, int offset) {
    requireOwner(relation.fullName(), relation.kind() + " " + relation.name(), offset);
  }

  void requireOwner(Securable object, String shown, int offset) {
    if (!rights.owns(object)) {
      throw Rights.denied("must be owner of " + shown).at(offset);
    }
  }

  void requireSchemaOwner(Name schema) {
    requireOwner(new Securable.Schema(schema.text()), "schema " + schema.text(), schema.offset());
  }

  /// The owner of a schema may drop whatever is in it.
  void requireMayDrop(Definition relation, String shown, int offset) {
    if (!rights.owns(new Securable.Schema(relation.schema()))) {
      requireOwner(relation.fullName(), shown, offset);
    }
  }

  /// @param action what follows "permission denied"
  void requireSuperuser(String action, int offset) {
    if (!rights.isSuperuser()) {
      throw Rights.denied("permission denied " + action)
          .detail("Only a superuser may do that.")
          .at(offset);
    }
  }

  void requireMayCreateSchemas(int offset) {
    requireSuperuser("for database " + Catalog.DATABASE, offset);
  }

  static SluiceException denied(Definition relation, int offset) {
    return denied(relation.kind(), relation.name(), offset);
  }

  static SluiceException denied(String kind, String name, int offset) {
    return Rights.denied("permission denied for " + kind + " " + name).at(offset);
  }
}
