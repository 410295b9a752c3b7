package io.sluice.engine.catalog;

import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Dependents;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;

/// The schemas, relations and rows of a database at one moment. Nothing changes its collections.
///
/// @param tables by their ids
/// @param functions those among the relations, by their bare names
record Version(
    Set<String> schemas,
    Map<RelationName, Definition> relations,
    Map<Long, Table> tables,
    Map<String, List<FunctionDefinition>> functions) {
  static final Version INITIAL =
      new Version(Set.copyOf(Schemas.INITIAL), Map.of(), Map.of(), Map.of());

  /// This version with changes that were made to `base`, an earlier one. Raises 40001 if they
  /// conflict with what has happened since.
  Version merge(Version base, List<Change> changes) {
    Draft draft = new Draft(this, changes.stream().anyMatch(change -> !change.edits().isEmpty()));
    changes.forEach(draft::apply);
    if (base.tables != tables) {
      changes.forEach(change -> requireUnchanged(base, change));
    }
    return draft.finish();
  }

  /// What the `ON COMMIT` clauses of temporary tables ask for. Only the transaction that is ending
  /// can have made such a table or given it rows, so no other session's are touched.
  Change endOfTransaction(LongSupplier newTableId) {
    List<CatalogEdit> edits = new ArrayList<>();
    List<Definition> dropped = new ArrayList<>();
    for (Table stored : tables.values()) {
      TableDefinition table = stored.manifest().definition();
      if (table.onCommit() == TableDefinition.OnCommit.DROP) {
        dropped.add(table);
      } else if (table.onCommit() == TableDefinition.OnCommit.DELETE_ROWS
          && stored.manifest().rowCount() > 0) {
        edits.addAll(CatalogEdit.replace(table, table.emptied(newTableId.getAsLong())));
      }
    }
    if (!dropped.isEmpty()) {
      edits.addAll(new Dependents(relations.values()).dropWithCascade(dropped));
    }
    return new Change(edits, List.of());
  }

  /// The segments of those of its tables that are not the very same in the other version.
  Set<SegmentInfo> segmentsOfTablesNotIn(Version other) {
    Set<SegmentInfo> segments = new HashSet<>();
    tables.forEach(
        (id, table) -> {
          if (!table.equals(other.tables.get(id))) {
            segments.addAll(table.manifest().segments());
          }
        });
    return segments;
  }

  /// Checks what an edit relies on but does not name: the rows of a table that it drops, the views
  /// over a relation that it alters, and the relations under a view that it makes.
  private void requireUnchanged(Version base, Change change) {
    for (CatalogEdit edit : change.edits()) {
      if (edit instanceof CatalogEdit.Drop(TableDefinition table)
          && !Objects.equals(base.tables.get(table.id()), tables.get(table.id()))) {
        throw Draft.conflict(table.name());
      }
    }
    for (RelationName source : change.sources()) {
      if (!Objects.equals(base.relations.get(source), relations.get(source))) {
        throw Draft.conflict(source.name());
      }
    }
    Set<RelationName> altered = Set.copyOf(change.altered());
    for (Definition relation : altered.isEmpty() ? List.<Definition>of() : relations.values()) {
      if (relation.sources().stream().anyMatch(source -> altered.contains(source.current()))
          && !relation.equals(base.relations.get(relation.fullName()))) {
        throw Draft.conflict(relation.name());
      }
    }
  }
}
