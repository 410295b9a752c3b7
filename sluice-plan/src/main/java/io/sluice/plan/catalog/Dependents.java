package io.sluice.plan.catalog;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/// Says which views, functions, sequences, defaults and checks depend on an object.
public final class Dependents {
  private final Map<RelationName, Set<Definition>> readers = new HashMap<>();

  public Dependents(Collection<Definition> all) {
    for (Definition reader : all) {
      for (ViewDefinition.Source source : reader.sources()) {
        readers.computeIfAbsent(source.current(), _ -> new LinkedHashSet<>()).add(reader);
      }
    }
  }

  /// Those that name the object themselves.
  public Set<Definition> of(Definition object) {
    return readers.getOrDefault(object.fullName(), Set.of());
  }

  /// Drops the objects, and all that depends on one of them at any depth. A table loses only the
  /// defaults and checks that do.
  public List<CatalogEdit> dropWithCascade(Collection<? extends Definition> objects) {
    Map<RelationName, Definition> dropped = new LinkedHashMap<>();
    Set<Definition> tables = new LinkedHashSet<>();
    Deque<Definition> pending = new ArrayDeque<>(objects);
    while (!pending.isEmpty()) {
      Definition next = pending.remove();
      if (dropped.putIfAbsent(next.fullName(), next) == null) {
        of(next).forEach(each -> (each instanceof TableDefinition ? tables : pending).add(each));
      }
    }
    List<CatalogEdit> edits = new ArrayList<>();
    dropped.values().forEach(object -> edits.add(new CatalogEdit.Drop(object)));
    for (Definition table : tables) {
      if (!dropped.containsKey(table.fullName())) {
        edits.add(
            new CatalogEdit.Redefine(
                table, withoutUsesOf(dropped.keySet(), (TableDefinition) table)));
      }
    }
    return edits;
  }

  /// The table without the defaults and checks that use one of the functions or sequences.
  public static TableDefinition withoutUsesOf(Set<RelationName> gone, TableDefinition table) {
    Predicate<List<ViewDefinition.Source>> isBroken =
        sources -> sources.stream().anyMatch(source -> gone.contains(source.current()));
    return table
        .withColumns(
            table.columns().stream()
                .map(
                    column ->
                        isBroken.test(column.defaultSources()) ? column.withDefault(null) : column)
                .toList())
        .withChecks(
            table.checks().stream().filter(check -> !isBroken.test(check.sources())).toList());
  }
}
