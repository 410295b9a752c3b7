package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Dependents;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Binds `DROP TABLE`, `DROP VIEW` and `TRUNCATE`.
final class DropBinder {
  private final Catalog catalog;
  private final RelationNames names;

  DropBinder(Catalog catalog) {
    this.catalog = catalog;
    names = new RelationNames(catalog);
  }

  Statement drop(Command.Drop drop) {
    Set<Definition> named = findAll(drop.names(), drop.kind(), drop.ifExists());
    return new Statement.Define("DROP " + drop.kind(), dropping(named, drop.cascade()));
  }

  List<CatalogEdit> dropping(Set<Definition> named, boolean cascade) {
    Dependents dependents = new Dependents(catalog.relations());
    for (Definition relation : named) {
      for (Definition dependent : dependents.of(relation)) {
        if (!cascade && !named.contains(dependent)) {
          throw stillNeeded(relation.kind() + " \"" + relation.name() + "\"", dependent);
        }
      }
    }
    return dependents.dropWithCascade(named);
  }

  Statement truncate(Command.Truncate truncate) {
    List<CatalogEdit> edits = new ArrayList<>();
    for (Definition table : findAll(truncate.tables(), Command.ObjectKind.TABLE, false)) {
      edits.addAll(
          CatalogEdit.replace(table, ((TableDefinition) table).emptied(catalog.newTableId())));
    }
    return new Statement.Define("TRUNCATE TABLE", edits);
  }

  static SluiceException stillNeeded(String object, Definition dependent) {
    return new SluiceException(
            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
            "cannot drop %s because %s \"%s\" depends on it"
                .formatted(object, dependent.kind(), dependent.name()))
        .hint("Use DROP ... CASCADE to drop the dependent objects too.");
  }

  private Set<Definition> findAll(
      List<List<Name>> written, Command.ObjectKind kind, boolean ifExists) {
    Set<Definition> found = new LinkedHashSet<>();
    for (List<Name> name : written) {
      names
          .findToChange(name, kind.name().toLowerCase(Locale.ROOT), ifExists)
          .ifPresent(
              relation -> {
                RelationNames.requireKind(relation, kind.name(), name.getFirst().offset());
                found.add(relation);
              });
    }
    return found;
  }
}
