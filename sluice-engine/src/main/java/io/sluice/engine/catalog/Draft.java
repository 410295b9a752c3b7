package io.sluice.engine.catalog;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.node.RunningQuery;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.TableChange;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// The next [Version] in the making. A step that does not find what its statement saw raises 40001.
final class Draft {
  private final Set<String> schemas;
  private final Map<RelationName, Definition> relations;
  private final Map<Long, Table> tables;
  private final Map<String, List<FunctionDefinition>> functions;

  /// @param hasEdits false if only rows will change, which saves copying the definitions
  Draft(Version from, boolean hasEdits) {
    schemas = hasEdits ? new HashSet<>(from.schemas()) : from.schemas();
    relations = hasEdits ? new LinkedHashMap<>(from.relations()) : from.relations();
    tables = new HashMap<>(from.tables());
    functions = hasEdits ? new HashMap<>(from.functions()) : from.functions();
  }

  /// A statement may write to the table that it replaces, and then fill the new one.
  void apply(Change change) {
    Map<Boolean, List<RunningQuery.Write>> byExistence =
        change.writes().stream()
            .collect(Collectors.partitioningBy(write -> tables.containsKey(write.table().id())));
    byExistence.getOrDefault(true, List.of()).forEach(this::write);
    change.edits().forEach(this::edit);
    byExistence.getOrDefault(false, List.of()).forEach(this::write);
  }

  Version finish() {
    return new Version(schemas, relations, tables, functions);
  }

  static SluiceException conflict(String name) {
    return new SluiceException(
            SqlState.SERIALIZATION_FAILURE,
            "could not serialize access due to a concurrent change of \"%s\"".formatted(name))
        .hint("The transaction might succeed if it is run again.");
  }

  private void write(RunningQuery.Write write) {
    TableChange change = write.change();
    if (change.added().isEmpty() && change.deleted().isEmpty()) {
      return;
    }
    Table table = tables.get(write.table().id());
    if (table == null) {
      throw conflict(write.table().name());
    }
    tables.put(write.table().id(), new Table(table.manifest().apply(change)));
  }

  private void edit(CatalogEdit edit) {
    switch (edit) {
      case CatalogEdit.CreateSchema(String name) -> require(schemas.add(name), name);
      case CatalogEdit.DropSchema(String name) ->
          require(
              schemas.remove(name)
                  && relations.keySet().stream().noneMatch(each -> each.schema().equals(name)),
              name);
      case CatalogEdit.Create(Definition relation) -> {
        add(relation);
        if (relation instanceof TableDefinition table) {
          tables.put(table.id(), new Table(TableManifest.empty(table)));
        }
      }
      case CatalogEdit.Drop(Definition relation) -> {
        remove(relation);
        if (relation instanceof TableDefinition table) {
          tables.remove(table.id());
        }
      }
      case CatalogEdit.Redefine(Definition before, Definition after) -> {
        remove(before);
        add(after);
        if (after instanceof TableDefinition table) {
          tables.computeIfPresent(
              table.id(), (_, old) -> new Table(old.manifest().withDefinition(table)));
        }
      }
    }
  }

  private void add(Definition relation) {
    require(relation.isTemporary() || schemas.contains(relation.schema()), relation.schema());
    require(relations.putIfAbsent(relation.fullName(), relation) == null, relation.name());
    if (relation instanceof FunctionDefinition function) {
      ownOverloads(function).add(function);
    }
  }

  private void remove(Definition relation) {
    require(relations.remove(relation.fullName(), relation), relation.name());
    if (relation instanceof FunctionDefinition function) {
      ownOverloads(function).remove(function);
      functions.remove(function.name(), List.of());
    }
  }

  /// A list that no earlier version shares.
  private List<FunctionDefinition> ownOverloads(FunctionDefinition function) {
    List<FunctionDefinition> own =
        new ArrayList<>(functions.getOrDefault(function.name(), List.of()));
    functions.put(function.name(), own);
    return own;
  }

  private static void require(boolean isAsSeen, String name) {
    if (!isAsSeen) {
      throw conflict(name);
    }
  }
}
