package io.sluice.engine.catalog;

import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.RelationName;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/// The oids of one version's schemas and relations, and of their parts. Immutable but for its memo.
final class Oids {
  static final Oids NONE = new Oids(HashTreePMap.empty());

  private final PMap<RelationName, Map<Part, Long>> byName;

  /// What has been worked out from the version's definitions. It lasts until one of them changes.
  private final Map<Class<?>, Object> memo = new ConcurrentHashMap<>();

  private Oids(PMap<RelationName, Map<Part, Long>> byName) {
    this.byName = byName;
  }

  Map<Part, Long> of(RelationName name) {
    return byName.getOrDefault(name, Map.of());
  }

  <T> T remembered(Class<T> type, Supplier<T> compute) {
    return type.cast(memo.computeIfAbsent(type, _ -> compute.get()));
  }

  Oids after(CatalogEdit edit) {
    if (edit instanceof CatalogEdit.Identify(var name, var oids)) {
      return new Oids(oids.isEmpty() ? byName.minus(name) : byName.plus(name, oids));
    }
    return new Oids(byName);
  }

  /// The edit that gives the name its oids again, if it has any.
  Stream<CatalogEdit> restoring(RelationName name) {
    return of(name).isEmpty()
        ? Stream.empty()
        : Stream.of(new CatalogEdit.Identify(name, of(name)));
  }
}
