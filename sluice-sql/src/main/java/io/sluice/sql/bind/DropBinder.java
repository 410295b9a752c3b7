package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Dependents;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/// Binds `DROP TABLE`, `DROP VIEW`, `DROP SEQUENCE` and `TRUNCATE`.
final class DropBinder {
  private final Catalog catalog;
  private final RelationNames names;

  DropBinder(Catalog catalog) {
    this.catalog = catalog;
    names = new RelationNames(catalog);
  }

  Statement drop(Command.Drop drop) {
    Set<Definition> named =
        findAll(
            drop.names(),
            drop.kind(),
            drop.ifExists(),
            (relation, offset) ->
                Permissions.of(catalog)
                    .requireMayDrop(relation, relation.kind() + " " + relation.name(), offset));
    return new Statement.Define("DROP " + drop.kind(), dropping(named, drop.cascade()));
  }

  /// A table takes its own sequences along.
  List<CatalogEdit> dropping(Set<Definition> named, boolean cascade) {
    Dependents dependents = new Dependents(catalog.relations());
    Set<Definition> dropped = new LinkedHashSet<>(named);
    for (Definition relation : named) {
      if (relation instanceof SequenceDefinition sequence && sequence.isIdentity(catalog)) {
        throw new SluiceException(
                SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                "cannot drop sequence \"%s\" because an identity column requires it"
                    .formatted(sequence.name()))
            .hint("Drop the column, or use ALTER COLUMN ... DROP IDENTITY.");
      }
      dependents.of(relation).stream()
          .filter(SequenceDefinition.class::isInstance)
          .forEach(dropped::add);
    }
    if (!cascade) {
      requireUnneeded(dropped, dropped::contains, dependents);
    }
    return dependents.dropWithCascade(dropped);
  }

  /// For a relation that is replaced.
  List<CatalogEdit> droppingSequencesOf(Definition relation) {
    List<SequenceDefinition> owned = names.sequencesOf(relation);
    if (!owned.isEmpty()) {
      requireUnneeded(owned, relation::equals, new Dependents(catalog.relations()));
    }
    return owned.stream().<CatalogEdit>map(CatalogEdit.Drop::new).toList();
  }

  static void requireUnneeded(
      Collection<? extends Definition> dropped,
      Predicate<Definition> mayDepend,
      Dependents dependents) {
    for (Definition relation : dropped) {
      for (Definition dependent : dependents.of(relation)) {
        if (!mayDepend.test(dependent)) {
          throw stillNeeded(relation.kind() + " \"" + relation.name() + "\"", dependent);
        }
      }
    }
  }

  Statement truncate(Command.Truncate truncate) {
    List<CatalogEdit> edits = new ArrayList<>();
    Permissions permissions = Permissions.of(catalog);
    for (Definition table :
        findAll(
            truncate.tables(),
            Command.ObjectKind.TABLE,
            false,
            (each, offset) -> permissions.require(each, offset, Privilege.TRUNCATE))) {
      edits.addAll(
          CatalogEdit.replace(table, ((TableDefinition) table).emptied(catalog.newTableId())));
      if (truncate.restartsIdentity()) {
        for (SequenceDefinition sequence : names.sequencesOf(table)) {
          permissions.requireOwner(sequence, -1);
          edits.add(
              new CatalogEdit.Redefine(
                  sequence,
                  sequence.withCounter(
                      new SequenceDefinition.Counter(
                          catalog.newTableId(), sequence.rules().start()))));
        }
      }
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

  /// @param check is given each relation with its offset
  private Set<Definition> findAll(
      List<List<Name>> written,
      Command.ObjectKind kind,
      boolean ifExists,
      BiConsumer<Definition, Integer> check) {
    Set<Definition> found = new LinkedHashSet<>();
    for (List<Name> name : written) {
      names
          .findToChange(name, kind.name().toLowerCase(Locale.ROOT), ifExists)
          .ifPresent(
              relation -> {
                RelationNames.requireKind(relation, kind.name(), name.getFirst().offset());
                check.accept(relation, name.getFirst().offset());
                found.add(relation);
              });
    }
    return found;
  }
}
