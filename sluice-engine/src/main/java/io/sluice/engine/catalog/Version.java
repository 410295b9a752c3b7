package io.sluice.engine.catalog;

import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.ManifestEdit;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.TableManifest;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.OrderedPMap;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.TreePMap;

/// The schemas, relations and rows of a database at one moment. Immutable.
public final class Version {
  /// What [#deltas] start from.
  public static final Version EMPTY =
      new Version(
          0,
          HashTreePSet.empty(),
          OrderedPMap.empty(),
          TreePMap.empty(),
          HashTreePMap.empty(),
          PartNames.NONE,
          StoredAccess.EMPTY,
          Oids.NONE);

  /// A new database.
  public static final Version INITIAL =
      EMPTY.apply(
          new Delta(
              0,
              Schemas.INITIAL.stream().<CatalogEdit>map(CatalogEdit.CreateSchema::new).toList(),
              List.of()));

  private static final int SEGMENTS_PER_DELTA = 64;

  final long lastId;
  final PSet<String> schemas;

  /// By their ids.
  final TreePMap<Long, Table> tables;

  /// Those among the relations, by their bare names.
  final PMap<String, List<FunctionDefinition>> functions;

  final PartNames parts;
  final StoredAccess access;
  final Oids oids;

  private final PMap<RelationName, Definition> relations;

  Version(
      long lastId,
      PSet<String> schemas,
      PMap<RelationName, Definition> relations,
      TreePMap<Long, Table> tables,
      PMap<String, List<FunctionDefinition>> functions,
      PartNames parts,
      StoredAccess access,
      Oids oids) {
    this.oids = oids;
    this.access = access;
    this.parts = parts;
    this.lastId = lastId;
    this.schemas = schemas;
    this.relations = relations;
    this.tables = tables;
    this.functions = functions;
  }

  /// In the order of their creation.
  public PMap<RelationName, Definition> relations() {
    return relations;
  }

  /// Those of the tables that are not temporary.
  public List<TableManifest> manifests() {
    return tables.values().stream()
        .map(Table::manifest)
        .filter(manifest -> !manifest.definition().isTemporary())
        .toList();
  }

  /// Those of the tables that are not temporary.
  public List<SegmentInfo> segments() {
    return manifests().stream().flatMap(manifest -> manifest.segments().stream()).toList();
  }

  /// Repeats a commit. An edit finds its relation by name.
  public Version apply(Delta delta) {
    Draft draft = new Draft(this);
    for (CatalogEdit edit : delta.edits()) {
      draft.edit(
          switch (edit) {
            case CatalogEdit.Drop(Definition relation) ->
                new CatalogEdit.Drop(draft.relation(relation.fullName()));
            case CatalogEdit.Redefine(Definition before, Definition after) ->
                new CatalogEdit.Redefine(draft.relation(before.fullName()), after);
            default -> edit;
          });
    }
    delta.rows().forEach(rows -> draft.write(rows.tableId(), rows.edit()));
    return draft.finish(delta.lastId());
  }

  /// Small steps that build its durable part from [#EMPTY].
  public Stream<Delta> deltas() {
    Delta first =
        new Delta(
            lastId,
            schemas.stream()
                .sorted()
                .flatMap(
                    each ->
                        Stream.concat(
                            Stream.of(new CatalogEdit.CreateSchema(each)),
                            oids.restoring(Part.ofSchema(each))))
                .toList(),
            List.of());
    Stream<Delta> definitions =
        relations.values().stream()
            .filter(each -> !each.isTemporary())
            .map(
                each ->
                    new Delta(
                        lastId,
                        Stream.concat(
                                Stream.of(new CatalogEdit.Create(each)),
                                oids.restoring(each.fullName()))
                            .toList(),
                        List.of()));
    Stream<Delta> rows =
        manifests().stream()
            .flatMap(
                manifest ->
                    manifest.placedSegments().stream()
                        .gather(Gatherers.windowFixed(SEGMENTS_PER_DELTA))
                        .map(
                            some ->
                                new Delta.Rows(
                                    manifest.definition().id(), new ManifestEdit(List.of(), some))))
            .map(some -> new Delta(lastId, List.of(), List.of(some)));
    Stream<Delta> grants = access.edits().map(each -> new Delta(lastId, List.of(each), List.of()));
    return Stream.concat(Stream.concat(Stream.of(first), definitions), Stream.concat(grants, rows));
  }

  /// Checks what the edits of a change to `base`, an earlier version, rely on but do not name: the
  /// rows of a table that they drop, the views over a relation that they alter, and the relations
  /// under a view that they make. Raises 40001.
  void requireUnchanged(Version base, Change change) {
    for (CatalogEdit edit : change.edits()) {
      if (edit instanceof CatalogEdit.Drop(TableDefinition table)
          && base.writeCount(table) != writeCount(table)) {
        throw Draft.conflict(table.name());
      }
    }
    if (base.relations == relations) {
      return;
    }
    for (RelationName source : change.sources()) {
      if (!Objects.equals(base.relations.get(source), relations.get(source))) {
        throw Draft.conflict(source.name());
      }
    }
    Set<RelationName> altered = Set.copyOf(change.altered());
    Set<RelationName> taken =
        change.created().stream().flatMap(Version::namesOf).collect(Collectors.toSet());
    for (Definition relation :
        change.edits().isEmpty() ? List.<Definition>of() : relations.values()) {
      if (!relation.equals(base.relations.get(relation.fullName()))
          && (namesOf(relation).anyMatch(taken::contains)
              || relation.sources().stream()
                  .anyMatch(source -> altered.contains(source.current())))) {
        throw Draft.conflict(relation.name());
      }
    }
  }

  /// Indexes share their schema's names with relations.
  private static Stream<RelationName> namesOf(Definition relation) {
    List<Index> indexes = relation instanceof TableDefinition table ? table.indexes() : List.of();
    return Stream.concat(
        Stream.of(relation.fullName()),
        indexes.stream().map(index -> new RelationName(relation.schema(), index.name())));
  }

  private long writeCount(TableDefinition definition) {
    Table table = tables.get(definition.id());
    return table == null ? -1 : table.writeCount();
  }
}
