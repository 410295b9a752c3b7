package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Dependents;
import io.sluice.plan.catalog.Role;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.Securable;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Binds `CREATE SCHEMA`, `ALTER SCHEMA` and `DROP SCHEMA`.
final class SchemaBinder {
  private static final String RESERVED_PREFIX = "pg_";

  private final Catalog catalog;

  SchemaBinder(Catalog catalog) {
    this.catalog = catalog;
  }

  Statement create(Command.CreateSchema create) {
    Name written = create.owner();
    Role owner = written == null ? null : new RoleNames(catalog).get(written);
    Name name =
        create.name() == null
            ? new Name(requireNonNull(owner).name(), true, requireNonNull(written).offset())
            : create.name();
    Permissions.of(catalog).requireMayCreateSchemas(name.offset());
    List<CatalogEdit> edits =
        new ArrayList<>(creation(name, create.ifNotExists()).stream().toList());
    if (!edits.isEmpty()) {
      edits.addAll(
          OwnerBinder.giving(
              new Securable.Schema(name.text()), owner == null ? catalog.userId() : owner.id()));
    }
    return new Statement.Define("CREATE SCHEMA", edits);
  }

  Statement rename(Command.RenameSchema rename) {
    String from = rename.name().text();
    String to = rename.newName().text();
    requireOwned(rename.name());
    Permissions.of(catalog).requireMayCreateSchemas(rename.name().offset());
    List<CatalogEdit> edits =
        new ArrayList<>(List.of(creation(rename.newName(), false).orElseThrow()));
    edits.addAll(
        AlterBinder.moving(catalog, name -> name.schema().equals(from) ? name.inSchema(to) : name));
    edits.add(new CatalogEdit.DropSchema(from));
    edits.add(new CatalogEdit.KeepAcl(new Securable.Schema(from), new Securable.Schema(to)));
    return new Statement.Define("ALTER SCHEMA", edits);
  }

  Statement drop(Command.DropSchemas drop) {
    Set<String> schemas = new LinkedHashSet<>();
    for (Name name : drop.names()) {
      if (Schemas.isSystem(name.text())) {
        throw Errors.at(
            name.offset(),
            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
            "cannot drop schema \"%s\" because it is required by the database system",
            name.text());
      }
      if (!drop.ifExists() || catalog.schemas().contains(name.text())) {
        requireOwned(name);
        schemas.add(name.text());
      } else {
        RelationNames.skip(catalog, "schema \"" + name.text() + "\" does not exist");
      }
    }
    List<Definition> contents =
        catalog.relations().stream().filter(each -> schemas.contains(each.schema())).toList();
    if (!contents.isEmpty() && !drop.cascade()) {
      Definition first = contents.getFirst();
      throw DropBinder.stillNeeded("schema \"" + first.schema() + "\"", first);
    }
    List<CatalogEdit> edits =
        new ArrayList<>(new Dependents(catalog.relations()).dropWithCascade(contents));
    schemas.forEach(schema -> edits.add(new CatalogEdit.DropSchema(schema)));
    return new Statement.Define("DROP SCHEMA", edits);
  }

  private Optional<CatalogEdit> creation(Name name, boolean ifNotExists) {
    if (name.text().startsWith(RESERVED_PREFIX)) {
      throw Errors.at(
              name.offset(), SqlState.RESERVED_NAME, "unacceptable schema name \"%s\"", name.text())
          .hint("The prefix \"" + RESERVED_PREFIX + "\" is reserved for system schemas.");
    }
    if (!catalog.schemas().contains(name.text())) {
      return Optional.of(new CatalogEdit.CreateSchema(name.text()));
    }
    if (ifNotExists) {
      RelationNames.skip(catalog, "schema \"" + name.text() + "\" already exists");
      return Optional.empty();
    }
    throw Errors.at(
        name.offset(), SqlState.DUPLICATE_SCHEMA, "schema \"%s\" already exists", name.text());
  }

  /// The schema must exist, and be one that the session may change.
  void requireOwned(Name name) {
    if (!catalog.schemas().contains(name.text())) {
      throw RelationNames.missingSchema(name.text(), name.offset());
    }
    RelationNames.requireChangeable(name.text(), name.offset());
    Permissions.of(catalog).requireSchemaOwner(name);
  }
}
