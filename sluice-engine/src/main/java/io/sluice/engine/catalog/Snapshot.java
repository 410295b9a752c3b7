package io.sluice.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The database as one statement sees it. Its tables keep their segments until it is closed.
public final class Snapshot implements Catalog, Statistics, AutoCloseable {
  private final CatalogStore store;
  private final Relations relations;

  Snapshot(CatalogStore store, Relations relations) {
    this.store = store;
    this.relations = relations;
  }

  @Override
  public Optional<TableDefinition> table(String name) {
    return Optional.ofNullable(relations.tables.get(name))
        .map(table -> table.manifest().definition());
  }

  @Override
  public Optional<ViewDefinition> view(String name) {
    return Optional.ofNullable(relations.views.get(name));
  }

  @Override
  public List<String> relationNames() {
    List<String> names = new ArrayList<>(relations.tables.keySet());
    names.addAll(relations.views.keySet());
    return names;
  }

  @Override
  public long newTableId() {
    return store.newTableId();
  }

  @Override
  public long rowCount(TableDefinition table) {
    return manifest(table).rowCount();
  }

  @Override
  public ColumnStatistics column(TableDefinition table, int ordinal) {
    return version(table).statistics(ordinal, store.cluster());
  }

  public TableManifest manifest(TableDefinition table) {
    return version(table).manifest();
  }

  public List<TableDefinition> tables() {
    return relations.tables.values().stream().map(table -> table.manifest().definition()).toList();
  }

  public boolean mayCreate(Statement.CreateTable statement) {
    return relations.mayCreate(
        statement.table().name(), Statement.RelationKind.TABLE, statement.ifExists());
  }

  @Override
  public void close() {
    store.release(this);
  }

  boolean contains(Table table) {
    return relations.contains(table);
  }

  private Table version(TableDefinition table) {
    return requireNonNull(relations.tables.get(table.name()));
  }
}
