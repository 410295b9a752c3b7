package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.Hashes;
import io.sluice.plan.IndexLookup;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Chooses the index through which a scan finds the rows that have certain values.
final class IndexChoice {
  private static final Comparator<IndexLookup> BEST_FIRST =
      Comparator.<IndexLookup, Boolean>comparing(lookup -> !lookup.index().isUnique())
          .thenComparingInt(lookup -> -lookup.index().ordinals().size())
          .thenComparingInt(lookup -> lookup.hashes().size());

  private IndexChoice() {}

  static boolean hasIndex(Plan node) {
    return node instanceof Plan.Scan(TableDefinition table, _, _, _) && !table.indexes().isEmpty();
  }

  static Optional<IndexLookup> of(Plan.Scan scan, KeyValues values) {
    if (values.isAny() || !(scan.relation() instanceof TableDefinition table)) {
      return Optional.empty();
    }
    return table.indexes().stream()
        .flatMap(index -> lookup(index, scan, values).stream())
        .min(BEST_FIRST);
  }

  private static Optional<IndexLookup> lookup(Index index, Plan.Scan scan, KeyValues values) {
    List<Long> firsts = List.of();
    List<Long> keys = null;
    for (int ordinal : index.ordinals()) {
      int place = scan.ordinals().indexOf(ordinal);
      Set<Long> part = place < 0 ? null : values.hashes().get(scan.output().get(place));
      // A key with a NULL has no entry.
      if (part == null
          || part.contains(Hashes.NULL_HASH)
          || (long) part.size() * (keys == null ? 1 : keys.size()) > IndexLookup.MAX_KEYS) {
        return Optional.empty();
      }
      if (keys == null) {
        firsts = List.copyOf(part);
        keys = firsts;
      } else {
        keys =
            keys.stream()
                .flatMap(start -> part.stream().map(next -> Hashes.combine(start, next)))
                .toList();
      }
    }
    return Optional.of(new IndexLookup(index, requireNonNull(keys), firsts));
  }
}
