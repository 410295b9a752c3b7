package io.sluice.plan.catalog;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Says which views read a relation.
public final class Dependents {
  private final Map<RelationName, Set<ViewDefinition>> readers = new HashMap<>();

  public Dependents(Collection<Definition> all) {
    for (Definition relation : all) {
      if (relation instanceof ViewDefinition view) {
        for (ViewDefinition.Source source : view.sources()) {
          readers.computeIfAbsent(source.current(), _ -> new LinkedHashSet<>()).add(view);
        }
      }
    }
  }

  /// The views that name the relation themselves.
  public Set<ViewDefinition> of(Definition relation) {
    return readers.getOrDefault(relation.fullName(), Set.of());
  }

  /// Drops the relations, and every view that reads one of them at any depth.
  public List<CatalogEdit> dropWithCascade(Collection<? extends Definition> relations) {
    Set<Definition> dropped = new LinkedHashSet<>();
    Deque<Definition> pending = new ArrayDeque<>(relations);
    while (!pending.isEmpty()) {
      Definition next = pending.remove();
      if (dropped.add(next)) {
        pending.addAll(of(next));
      }
    }
    return dropped.stream().<CatalogEdit>map(CatalogEdit.Drop::new).toList();
  }
}
