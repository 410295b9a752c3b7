package io.sluice.engine.catalog;

import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.TableDefinition;
import java.util.function.BiFunction;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;

/// Finds tables by the names of their indexes and constraints.
record PartNames(PMap<RelationName, PSet<RelationName>> owners) {
  static final PartNames NONE = new PartNames(HashTreePMap.empty());

  PSet<RelationName> ownersOf(RelationName part) {
    return owners.getOrDefault(part, HashTreePSet.empty());
  }

  PartNames plus(Definition relation) {
    return changed(relation, PSet::plus);
  }

  PartNames minus(Definition relation) {
    return changed(relation, PSet::minus);
  }

  private PartNames changed(
      Definition relation,
      BiFunction<PSet<RelationName>, RelationName, PSet<RelationName>> change) {
    if (!(relation instanceof TableDefinition table)) {
      return this;
    }
    PMap<RelationName, PSet<RelationName>> next = owners;
    for (String name : table.partNames()) {
      RelationName part = new RelationName(table.schema(), name);
      PSet<RelationName> tables = change.apply(ownersOf(part), table.fullName());
      next = tables.isEmpty() ? next.minus(part) : next.plus(part, tables);
    }
    return new PartNames(next);
  }
}
