package io.sluice.engine.catalog;

import io.sluice.engine.node.RunningQuery;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Dependents;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.Deletion;
import io.sluice.storage.ManifestEdit;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.TableChange;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.PVector;
import org.pcollections.TreePMap;
import org.pcollections.TreePVector;

/// All that a transaction has done so far. Immutable, so a savepoint is a reference to one.
///
/// @param version what it sees
/// @param definitions those of its changes that have edits
/// @param tables the ids of the tables that it has made or written, each with those of the segments
///   that it has deleted from
record Work(
    Version base, Version version, PVector<Change> definitions, PMap<Long, PSet<Long>> tables) {
  static Work on(Version base) {
    return new Work(base, base, TreePVector.empty(), TreePMap.empty());
  }

  boolean isEmpty() {
    return definitions.isEmpty() && tables.isEmpty();
  }

  /// Adds a statement's change, which it carries out on a draft of its version. A statement may
  /// write to the table that it replaces, and then fill the new one.
  Work with(Version seen, Change change, Draft draft) {
    version.requireUnchanged(seen, change);
    PMap<Long, PSet<Long>> touched = tables;
    List<RunningQuery.Write> toNewTables = new ArrayList<>();
    for (RunningQuery.Write write : change.writes()) {
      if (draft.hasTable(write.table().id())) {
        touched = write(seen, write, draft, touched);
      } else {
        toNewTables.add(write);
      }
    }
    for (CatalogEdit edit : change.edits()) {
      draft.edit(edit);
      if (edit instanceof CatalogEdit.Create(TableDefinition table)) {
        touched = touched.plus(table.id(), HashTreePSet.empty());
      }
    }
    for (RunningQuery.Write write : toNewTables) {
      touched = write(seen, write, draft, touched);
    }
    return new Work(
        base,
        draft.finish(0),
        change.edits().isEmpty()
            ? definitions
            : definitions.plus(new Change(change.edits(), List.of())),
        touched);
  }

  /// The same work, with its own rows in other segments.
  Work seeing(Version compacted) {
    return new Work(base, compacted, definitions, tables);
  }

  /// Does its net effect again on a later version. Raises 40001 if that conflicts with what has
  /// happened since.
  Draft replayOn(Version latest, CommitCheck check) {
    Draft draft = new Draft(latest);
    for (Change change : definitions) {
      change.edits().forEach(draft::edit);
      latest.requireUnchanged(base, change);
    }
    tables.forEach(
        (id, segments) -> {
          Table own = version.tables.get(id);
          if (own != null) {
            replay(own.manifest(), segments, draft, check);
          }
        });
    return draft;
  }

  /// The relations that it changes, or on whose definitions it relies.
  Set<RelationName> names() {
    Set<RelationName> names = new HashSet<>();
    definitions.forEach(change -> names.addAll(change.names()));
    survivors().forEach(manifest -> names.add(manifest.definition().fullName()));
    return names;
  }

  /// What the `ON COMMIT` clauses of temporary tables ask for. Only the transaction that is ending
  /// can have made such a table or given it rows.
  Change cleanup(LongSupplier newTableId) {
    List<CatalogEdit> edits = new ArrayList<>();
    List<Definition> dropped = new ArrayList<>();
    for (TableManifest manifest : survivors()) {
      TableDefinition table = manifest.definition();
      if (table.onCommit() == TableDefinition.OnCommit.DROP) {
        dropped.add(table);
      } else if (table.onCommit() == TableDefinition.OnCommit.DELETE_ROWS
          && manifest.rowCount() > 0) {
        edits.addAll(CatalogEdit.replace(table, table.emptied(newTableId.getAsLong())));
      }
    }
    if (!dropped.isEmpty()) {
      edits.addAll(new Dependents(version.relations().values()).dropWithCascade(dropped));
    }
    return new Change(edits, List.of());
  }

  private List<TableManifest> survivors() {
    List<TableManifest> manifests = new ArrayList<>();
    for (Long id : tables.keySet()) {
      Table table = version.tables.get(id);
      if (table != null) {
        manifests.add(table.manifest());
      }
    }
    return manifests;
  }

  private PMap<Long, PSet<Long>> write(
      Version seen, RunningQuery.Write write, Draft draft, PMap<Long, PSet<Long>> touched) {
    TableChange change = write.change();
    if (change.added().isEmpty() && change.deleted().isEmpty()) {
      return touched;
    }
    long id = write.table().id();
    Table table = draft.table(write.table());
    List<Deletion> deleted = table.forward(change.deleted(), seen.tables.getOrDefault(id, table));
    draft.write(id, new ManifestEdit(deleted, table.manifest().placeAtEnd(change.added())));
    PSet<Long> segments = touched.getOrDefault(id, HashTreePSet.empty());
    Table first = base.tables.get(id);
    for (Deletion deletion : deleted) {
      if (first != null && first.manifest().segment(deletion.segmentId()).isPresent()) {
        segments = segments.plus(deletion.segmentId());
      }
    }
    return touched.plus(id, segments);
  }

  private void replay(TableManifest own, Set<Long> deletedFrom, Draft draft, CommitCheck check) {
    TableDefinition definition = own.definition();
    Table latest = draft.table(definition);
    Table first = base.tables.getOrDefault(definition.id(), latest);
    List<Deletion> deleted =
        deletedFrom.stream().map(id -> deletion(id, first.manifest(), own)).toList();
    List<PlacedSegment> added = latest.manifest().placeAtEnd(own, first.manifest());
    draft.write(definition.id(), new ManifestEdit(latest.forward(deleted, first), added));
    if (!definition.indexes().isEmpty() && !added.isEmpty()) {
      TableManifest merged = draft.table(definition).manifest();
      List<PlacedSegment> others =
          latest.manifest().segmentsSince(first.manifest()).stream()
              .flatMap(each -> merged.segment(each.id()).stream())
              .toList();
      if (!others.isEmpty()) {
        check.check(merged, added, others);
      }
    }
  }

  private static Deletion deletion(long segmentId, TableManifest before, TableManifest after) {
    PlacedSegment old = before.segment(segmentId).orElseThrow();
    BitSet rows = new BitSet(0);
    after
        .segment(segmentId)
        .ifPresentOrElse(rest -> rows.or(rest.deleted()), () -> rows.set(0, old.info().rowCount()));
    rows.andNot(old.deleted());
    return new Deletion(segmentId, rows);
  }
}
