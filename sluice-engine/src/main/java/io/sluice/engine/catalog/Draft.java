package io.sluice.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.Securable;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.Deletion;
import io.sluice.storage.ManifestEdit;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.Rewrite;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.TreePMap;

/// The next [Version] in the making. A step that does not find what its statement saw raises 40001.
final class Draft {
  private final Version from;
  private PSet<String> schemas;
  private PMap<RelationName, Definition> relations;
  private TreePMap<Long, Table> tables;
  private PMap<String, List<FunctionDefinition>> functions;
  private PartNames parts;
  private StoredAccess access;
  private Oids oids;

  /// Those of the objects that it has dropped.
  private final Map<Securable, Acl> lastAcls = new HashMap<>();

  private final List<CatalogEdit> durableEdits = new ArrayList<>();
  private final List<Delta.Rows> durableRows = new ArrayList<>();
  private final List<SegmentInfo> added = new ArrayList<>();
  private final List<SegmentInfo> removed = new ArrayList<>();
  private final Set<Long> written = new HashSet<>();

  Draft(Version from) {
    this.from = from;
    schemas = from.schemas;
    relations = from.relations();
    tables = from.tables;
    functions = from.functions;
    parts = from.parts;
    access = from.access;
    oids = from.oids;
  }

  static SluiceException conflict(String name) {
    return new SluiceException(
            SqlState.SERIALIZATION_FAILURE,
            "could not serialize access due to a concurrent change of \"%s\"".formatted(name))
        .hint("The transaction might succeed if it is run again.");
  }

  boolean hasTable(long id) {
    return tables.containsKey(id);
  }

  Table table(TableDefinition definition) {
    require(hasTable(definition.id()), definition.name());
    return table(definition.id());
  }

  Definition relation(RelationName name) {
    return requireNonNull(relations.get(name));
  }

  void write(long tableId, ManifestEdit edit) {
    if (!edit.isEmpty()) {
      replace(tableId, table(tableId).written(edit), edit);
    }
  }

  /// @param seen what open snapshots have, and last the earliest version that a later one can have
  void compact(long tableId, Rewrite rewrite, List<Version> seen) {
    Table table = table(tableId);
    ManifestEdit edit = rewrite.editOf(table.manifest());
    List<Table> earlier =
        seen.stream().map(version -> version.tables.get(tableId)).filter(Objects::nonNull).toList();
    replace(
        tableId,
        table.compacted(edit, rewrite.relocation(), earlier, seen.getLast().tables.get(tableId)),
        edit);
  }

  void edit(CatalogEdit edit) {
    boolean isDurable = true;
    switch (edit) {
      case CatalogEdit.CreateSchema(String name) -> {
        require(!schemas.contains(name), name);
        schemas = schemas.plus(name);
      }
      case CatalogEdit.DropSchema(String name) -> {
        require(
            schemas.contains(name)
                && relations.keySet().stream().noneMatch(each -> each.schema().equals(name)),
            name);
        schemas = schemas.minus(name);
        forgetAcl(new Securable.Schema(name));
      }
      case CatalogEdit.Create(Definition relation) -> {
        isDurable = !relation.isTemporary();
        add(relation);
        if (relation instanceof TableDefinition table) {
          tables = tables.plus(table.id(), Table.empty(table));
        }
      }
      case CatalogEdit.Drop(Definition relation) -> {
        isDurable = !relation.isTemporary();
        remove(relation);
        if (relation instanceof TableDefinition table) {
          removed.addAll(table(table).manifest().segments());
          tables = tables.minus(table.id());
        }
      }
      case CatalogEdit.Redefine(Definition before, Definition after) -> {
        isDurable = !before.isTemporary();
        remove(before);
        add(after);
        keepAcl(before.fullName(), after.fullName());
        if (after instanceof TableDefinition table) {
          tables = tables.plus(table.id(), table(table).redefined(table));
        }
      }
      case CatalogEdit.Identify identify ->
          isDurable = !Schemas.isTemporary(identify.name().schema());
      case CatalogEdit.SetRole set -> access = access.with(set);
      case CatalogEdit.SetAcl set -> {
        if (set.object() instanceof RelationName name) {
          require(relations.containsKey(name), name.name());
        } else {
          require(schemas.contains(set.object().schema()), set.object().schema());
        }
        isDurable = StoredAccess.isDurable(set.object());
        access = access.with(set);
      }
      case CatalogEdit.KeepAcl(Securable old, Securable to) -> {
        keepAcl(old, to);
        isDurable = StoredAccess.isDurable(to) && access.acls().containsKey(to);
      }
    }
    oids = oids.after(edit);
    if (isDurable) {
      durableEdits.add(edit);
    }
  }

  Version finish(long lastId) {
    return new Version(
        Math.max(lastId, from.lastId), schemas, relations, tables, functions, parts, access, oids);
  }

  Delta delta(long lastId) {
    return new Delta(lastId, durableEdits, durableRows);
  }

  List<SegmentInfo> added() {
    return added;
  }

  List<SegmentInfo> removed() {
    return removed;
  }

  /// The ids of the tables whose segments have changed.
  Set<Long> written() {
    return written;
  }

  private Table table(long id) {
    return requireNonNull(tables.get(id));
  }

  private void replace(long tableId, Table next, ManifestEdit edit) {
    TableManifest before = table(tableId).manifest();
    for (Deletion deletion : edit.deleted()) {
      if (next.manifest().segment(deletion.segmentId()).isEmpty()) {
        removed.add(before.segment(deletion.segmentId()).orElseThrow().info());
      }
    }
    for (PlacedSegment segment : edit.put()) {
      if (before.segment(segment.id()).isEmpty()) {
        added.add(segment.info());
      }
    }
    tables = tables.plus(tableId, next);
    written.add(tableId);
    if (!before.definition().isTemporary()) {
      durableRows.add(new Delta.Rows(tableId, edit));
    }
  }

  private void add(Definition relation) {
    require(relation.isTemporary() || schemas.contains(relation.schema()), relation.schema());
    require(!relations.containsKey(relation.fullName()), relation.name());
    relations = relations.plus(relation.fullName(), relation);
    parts = parts.plus(relation);
    if (relation instanceof FunctionDefinition function) {
      functions =
          functions.plus(
              function.name(), Stream.concat(overloads(function), Stream.of(function)).toList());
    }
  }

  private void remove(Definition relation) {
    require(relation.equals(relations.get(relation.fullName())), relation.name());
    relations = relations.minus(relation.fullName());
    parts = parts.minus(relation);
    forgetAcl(relation.fullName());
    if (relation instanceof FunctionDefinition function) {
      List<FunctionDefinition> rest =
          overloads(function).filter(each -> !each.equals(function)).toList();
      functions =
          rest.isEmpty() ? functions.minus(function.name()) : functions.plus(function.name(), rest);
    }
  }

  private void forgetAcl(Securable object) {
    lastAcls.put(object, access.acl(object));
    access = access.without(object);
  }

  private void keepAcl(Securable old, Securable to) {
    access = access.with(to, requireNonNull(lastAcls.get(old)));
  }

  private Stream<FunctionDefinition> overloads(FunctionDefinition function) {
    return functions.getOrDefault(function.name(), List.of()).stream();
  }

  private static void require(boolean isAsSeen, String name) {
    if (!isAsSeen) {
      throw conflict(name);
    }
  }
}
