package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.system.SystemRelation;
import io.sluice.sql.type.PostgresNames;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Finds the table, view, sequence or index that a name means, and the schema in which a new one
/// goes.
final class RelationNames {
  private final Catalog catalog;

  RelationNames(Catalog catalog) {
    this.catalog = catalog;
  }

  Optional<Definition> find(List<Name> name) {
    String schema = usableSchema(name);
    for (String candidate : schema == null ? catalog.lookupPath() : List.of(schema)) {
      Optional<Definition> found = find(new RelationName(candidate, name.getLast().text()));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  Optional<Definition> find(RelationName name) {
    if (name.equals(Skewness.VIEW.fullName())) {
      return Optional.of(Skewness.VIEW);
    }
    return Schemas.isSystem(name.schema())
        ? SystemRelation.named(name).map(SystemRelation::definition)
        : catalog.relation(name);
  }

  /// The relation that a statement is to alter or drop. Empty only with `ifExists`.
  Optional<Definition> findToChange(List<Name> name, String kind, boolean ifExists) {
    int offset = name.getFirst().offset();
    Optional<Definition> found = find(name);
    if (found.isEmpty() && findByIndex(name).isPresent()) {
      throw missing(name, List.of());
    }
    if (found.isEmpty() && !ifExists) {
      String schema = writtenSchema(name);
      if (schema != null) {
        requireSchema(schema, offset);
      }
      throw missing(name, List.of());
    }
    found.ifPresentOrElse(
        relation -> requireChangeable(relation.schema(), offset),
        () -> skip(catalog, "%s \"%s\" does not exist".formatted(kind, name.getLast().text())));
    return found;
  }

  /// The full name of a relation to create.
  RelationName place(List<Name> name, boolean isTemporary) {
    int offset = name.getFirst().offset();
    String schema = writtenSchema(name);
    if (schema == null) {
      schema = isTemporary ? catalog.temporarySchema() : firstOnPath(offset);
    }
    requireSchema(schema, offset);
    requireChangeable(schema, offset);
    Permissions.of(catalog).requireOnSchema(schema, Privilege.CREATE, offset);
    if (isTemporary && !Schemas.isTemporary(schema)) {
      throw Errors.at(
          offset,
          SqlState.INVALID_TABLE_DEFINITION,
          "cannot create temporary relation in non-temporary schema");
    }
    return new RelationName(schema, name.getLast().text());
  }

  /// Whether the name is taken, and `IF NOT EXISTS` says to leave it at that.
  boolean skips(RelationName name, Command.NewRelation written) {
    boolean skips = written.ifExists() == Command.IfExists.SKIP && isTaken(name);
    if (skips) {
      skip(catalog, "relation \"" + name.name() + "\" already exists");
    }
    return skips;
  }

  /// The edits that create the relation: none if its name is taken and the statement allows that.
  List<CatalogEdit> create(Definition relation, Command.NewRelation written) {
    if (skips(relation.fullName(), written)) {
      return List.of();
    }
    Definition existing = catalog.relation(relation.fullName()).orElse(null);
    if (existing == null || written.ifExists() != Command.IfExists.REPLACE) {
      requireFree(relation.fullName(), written.offset());
      return List.of(new CatalogEdit.Create(relation));
    }
    Permissions.of(catalog).requireOwner(existing, written.offset());
    requireKind(existing, relation.kind(), written.offset());
    List<CatalogEdit> edits =
        new ArrayList<>(new DropBinder(catalog).droppingSequencesOf(existing));
    edits.addAll(CatalogEdit.replace(existing, relation));
    return edits;
  }

  boolean isTaken(RelationName name) {
    return catalog.relation(name).isPresent() || tableWithIndex(name).isPresent();
  }

  void requireFree(RelationName name, int offset) {
    if (isTaken(name)) {
      throw taken(name.name(), offset);
    }
  }

  /// The table of the index that the name means. Empty if it means anything else.
  Optional<TableDefinition> findByIndex(List<Name> name) {
    String schema = usableSchema(name);
    return (schema == null ? catalog.lookupPath() : List.of(schema))
        .stream()
            .map(candidate -> new RelationName(candidate, name.getLast().text()))
            .filter(this::isTaken)
            .findFirst()
            .flatMap(this::tableWithIndex);
  }

  private Optional<TableDefinition> tableWithIndex(RelationName index) {
    return catalog.tablesWithPart(index).stream()
        .filter(table -> table.index(index.name()).isPresent())
        .findFirst();
  }

  List<SequenceDefinition> sequencesOf(Definition table) {
    RelationName name = table.fullName();
    List<SequenceDefinition> owned = new ArrayList<>();
    for (Definition relation : catalog.relations()) {
      if (relation instanceof SequenceDefinition sequence && sequence.isOwnedBy(name)) {
        owned.add(sequence);
      }
    }
    return owned;
  }

  /// Tells the client why `IF EXISTS` or `IF NOT EXISTS` has left something undone.
  static void skip(Catalog catalog, String reason) {
    catalog.notice(reason + ", skipping");
  }

  void requireSchema(String schema, int offset) {
    if (!schema.equals(catalog.temporarySchema()) && !catalog.schemas().contains(schema)) {
      throw missingSchema(schema, offset);
    }
  }

  static SluiceException missingSchema(String schema, int offset) {
    return Errors.at(offset, SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", schema);
  }

  static void requireChangeable(String schema, int offset) {
    if (Schemas.isSystem(schema)) {
      throw Errors.at(
          offset,
          SqlState.INSUFFICIENT_PRIVILEGE,
          "permission denied: \"%s\" is a system schema",
          schema);
    }
  }

  static void requireKind(Definition relation, String kind, int offset) {
    if (!relation.kind().equalsIgnoreCase(kind)) {
      throw Errors.at(
          offset,
          SqlState.WRONG_OBJECT_TYPE,
          "\"%s\" is not a %s",
          relation.name(),
          kind.toLowerCase(Locale.ROOT));
    }
  }

  static SluiceException taken(String name, int offset) {
    return Errors.at(offset, SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists", name);
  }

  /// @param ctes the other names that might have been meant
  SluiceException missing(List<Name> name, List<String> ctes) {
    int offset = name.getFirst().offset();
    String text = name.getLast().text();
    String schema = writtenSchema(name);
    if (schema == null ? PostgresNames.isSystemRelation(List.of(text)) : Schemas.isSystem(schema)) {
      return Errors.unsupported(offset, "the system catalog " + Name.join(name));
    }
    if (findByIndex(name).isPresent()) {
      return Errors.at(offset, SqlState.WRONG_OBJECT_TYPE, "\"%s\" is an index", text);
    }
    SluiceException error =
        Errors.at(
            offset, SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", Name.join(name));
    List<String> path = schema == null ? catalog.lookupPath() : List.of(schema);
    List<String> candidates = new ArrayList<>(ctes);
    for (Definition relation : catalog.relations()) {
      if (relation instanceof FunctionDefinition) {
        continue;
      }
      if (path.contains(relation.schema())) {
        candidates.add(relation.name());
      } else if (relation.name().equals(text) && !relation.isTemporary()) {
        return error.hint("There is one in the schema \"" + relation.schema() + "\".");
      }
    }
    return Spelling.suggest(error, text, candidates);
  }

  private String firstOnPath(int offset) {
    if (catalog.searchPath().isEmpty()) {
      throw Errors.at(
          offset, SqlState.INVALID_SCHEMA_NAME, "no schema has been selected to create in");
    }
    return catalog.searchPath().getFirst();
  }

  /// The written one, in which the session must be allowed to look names up.
  @Nullable String usableSchema(List<Name> name) {
    String schema = writtenSchema(name);
    if (schema != null && catalog.schemas().contains(schema)) {
      Permissions.of(catalog).requireOnSchema(schema, Privilege.USAGE, name.getFirst().offset());
    }
    return schema;
  }

  @Nullable String writtenSchema(List<Name> name) {
    int offset = name.getFirst().offset();
    if (name.size() > 3) {
      throw Errors.at(
          offset,
          SqlState.SYNTAX_ERROR,
          "improper qualified name (too many dotted names): %s",
          Name.join(name));
    }
    if (name.size() == 3 && !name.getFirst().text().equals(catalog.database())) {
      throw Errors.unsupported(offset, "a reference to another database");
    }
    if (name.size() == 1) {
      return null;
    }
    String schema = name.get(name.size() - 2).text();
    if (Schemas.isTemporary(schema) && !schema.equals(catalog.temporarySchema())) {
      throw Errors.unsupported(offset, "access to the temporary tables of another session");
    }
    return schema.equals(Schemas.OWN_TEMPORARY) ? catalog.temporarySchema() : schema;
  }
}
