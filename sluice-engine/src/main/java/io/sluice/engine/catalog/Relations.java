package io.sluice.engine.catalog;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.storage.TableChange;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The tables and views at one moment, by name. A statement changes a copy, which its commit
/// publishes.
public final class Relations {
  final Map<String, Table> tables;
  final Map<String, ViewDefinition> views;

  Relations(Map<String, Table> tables, Map<String, ViewDefinition> views) {
    this.tables = new TreeMap<>(tables);
    this.views = new TreeMap<>(views);
  }

  /// Whether the statement should go ahead. Raises an error if the name is taken and it may not.
  public boolean mayCreate(String name, Statement.RelationKind kind, Statement.IfExists ifExists) {
    Statement.RelationKind existing = kindOf(name);
    if (existing == null) {
      return true;
    }
    return switch (ifExists) {
      case SKIP -> false;
      case FAIL ->
          throw new SluiceException(
              SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists".formatted(name));
      case REPLACE -> {
        requireKind(name, existing, kind);
        yield true;
      }
    };
  }

  public void create(Statement.CreateTable statement) {
    TableDefinition table = statement.table();
    if (mayCreate(table.name(), Statement.RelationKind.TABLE, statement.ifExists())) {
      tables.put(table.name(), new Table(TableManifest.empty(table)));
    }
  }

  public void create(Statement.CreateView statement) {
    ViewDefinition view = statement.view();
    if (mayCreate(view.name(), Statement.RelationKind.VIEW, statement.ifExists())) {
      views.put(view.name(), view);
    }
  }

  public void apply(TableDefinition definition, TableChange change) {
    Table table = tables.get(definition.name());
    if (table == null || table.id() != definition.id()) {
      throw new SluiceException(
          SqlState.SERIALIZATION_FAILURE,
          "table \"%s\" was created, replaced or dropped while rows were written to it"
              .formatted(definition.name()));
    }
    tables.put(definition.name(), new Table(table.manifest().apply(change)));
  }

  public void drop(Statement.Drop statement) {
    List<String> dropped = new ArrayList<>();
    for (Statement.Name name : statement.names()) {
      try {
        if (exists(name.text(), statement)) {
          dropped.add(name.text());
        }
      } catch (SluiceException failure) {
        throw failure.at(name.offset());
      }
    }
    for (int i = 0; i < dropped.size(); i++) {
      String name = dropped.get(i);
      for (ViewDefinition view : views.values()) {
        if (view.dependencies().contains(name) && !dropped.contains(view.name())) {
          if (!statement.cascade()) {
            throw new SluiceException(
                    SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                    "cannot drop \"%s\" because view \"%s\" depends on it"
                        .formatted(name, view.name()))
                .hint("Use DROP ... CASCADE to drop the dependent objects too.");
          }
          dropped.add(view.name());
        }
      }
    }
    dropped.forEach(tables::remove);
    dropped.forEach(views::remove);
  }

  boolean contains(Table table) {
    Table current = tables.get(table.manifest().definition().name());
    return current != null && current.id() == table.id();
  }

  private boolean exists(String name, Statement.Drop statement) {
    Statement.RelationKind existing = kindOf(name);
    if (existing != null) {
      requireKind(name, existing, statement.kind());
    } else if (!statement.ifExists()) {
      throw new SluiceException(
          SqlState.UNDEFINED_TABLE,
          "%s \"%s\" does not exist".formatted(word(statement.kind()), name));
    }
    return existing != null;
  }

  private Statement.@Nullable RelationKind kindOf(String name) {
    if (tables.containsKey(name)) {
      return Statement.RelationKind.TABLE;
    }
    return views.containsKey(name) ? Statement.RelationKind.VIEW : null;
  }

  private static void requireKind(
      String name, Statement.RelationKind existing, Statement.RelationKind wanted) {
    if (existing != wanted) {
      throw new SluiceException(
          SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a %s".formatted(name, word(wanted)));
    }
  }

  private static String word(Statement.RelationKind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
