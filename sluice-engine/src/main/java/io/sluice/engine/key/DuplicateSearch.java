package io.sluice.engine.key;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Values;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.plan.catalog.Index;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.key.EvenSort;
import io.sluice.storage.key.KeyBlock;
import io.sluice.storage.key.Leads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Looks for a fresh row that has the key of another, fresh or settled.
///
/// It takes one range of tags at a time, so that its memory does not grow with the rows. Key blocks
/// are sorted by tag, so each range reads only its own part of them.
final class DuplicateSearch {
  private static final int ROWS_PER_RANGE = 30_000;

  /// Keeps the cost of visiting each segment small beside that of its entries.
  private static final int MIN_ROWS_PER_VISIT = 64;

  private static final int SPARE_ENTRIES = 1024;

  private final KeyFinder finder;
  private final boolean nullsAreDistinct;
  private final List<PlacedSegment> fresh;
  private final List<PlacedSegment> settled;
  private final int rangeCount;
  private final int usualLimit;

  /// @param settled known to have no key twice
  DuplicateSearch(
      KeyFinder finder, Index index, List<PlacedSegment> fresh, List<PlacedSegment> settled) {
    this.finder = finder;
    this.fresh = fresh;
    this.settled = settled;
    nullsAreDistinct = index.nullsAreDistinct();
    long rows = storedRows(fresh);
    rangeCount =
        (int)
            Math.ceilDiv(
                rows,
                Math.max(
                    ROWS_PER_RANGE, (long) MIN_ROWS_PER_VISIT * (fresh.size() + settled.size())));
    usualLimit = (int) (2 * rows / rangeCount) + SPARE_ENTRIES;
  }

  static long storedRows(List<PlacedSegment> segments) {
    return segments.stream().mapToLong(segment -> segment.info().rowCount()).sum();
  }

  int rangeCount() {
    return rangeCount;
  }

  /// A key of the range that stands twice. Threads may search different ranges at once.
  Optional<List<@Nullable Object>> find(int range, Scratch scratch) {
    long width = KeyBlock.MAX_TAG / rangeCount + 1;
    long first = range * width;
    // A key that stands very often would not fit, but shows as well in a part of the entries.
    for (int limit = usualLimit; ; limit = Math.multiplyExact(limit, 4)) {
      scratch.release(0);
      KeyFinder.Found own = finder.search(fresh, new long[] {first}, width - 1, Leads.ALL, limit);
      long[] tags = scratch.longs(own.size());
      int[] count = {0};
      own.forEachLive((_, entry) -> tags[count[0]++] = KeyBlock.tagOf(entry));
      long[] sorted = EvenSort.sorted(tags, count[0], first, first + width - 1, scratch);
      Map<Long, List<KeyFinder.Row>> suspects = new HashMap<>();
      int distinct = removeRepeats(sorted, count[0], suspects);
      boolean isCut = own.isCut();
      if (distinct > 0 && !settled.isEmpty()) {
        KeyFinder.Found old =
            finder.search(
                settled,
                Arrays.copyOf(sorted, distinct),
                0,
                nullsAreDistinct && finder.types().getFirst().comparesAsLong()
                    ? own.leads()
                    : Leads.ALL,
                limit);
        old.forEachLive(
            (segment, entry) ->
                suspects
                    .computeIfAbsent(KeyBlock.tagOf(entry), _ -> new ArrayList<>())
                    .add(new KeyFinder.Row(segment, KeyBlock.rowOf(entry))));
        isCut |= old.isCut();
      }
      Optional<List<@Nullable Object>> duplicate =
          suspects.isEmpty() ? Optional.empty() : compare(own, suspects);
      if (duplicate.isPresent() || !isCut) {
        return duplicate;
      }
    }
  }

  private static int removeRepeats(
      long[] sorted, int count, Map<Long, List<KeyFinder.Row>> suspects) {
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      if (distinct > 0 && sorted[distinct - 1] == sorted[i]) {
        suspects.computeIfAbsent(sorted[i], _ -> new ArrayList<>());
      } else {
        sorted[distinct++] = sorted[i];
      }
    }
    return distinct;
  }

  /// Goes in the order of writing, so that of a few rows it names the one that PostgreSQL would.
  ///
  /// @param suspects the settled rows of each tag that stands twice
  private Optional<List<@Nullable Object>> compare(
      KeyFinder.Found own, Map<Long, List<KeyFinder.Row>> suspects) {
    record Suspect(long tag, KeyFinder.Row row) {}
    List<Suspect> rows = new ArrayList<>();
    own.forEachLive(
        (segment, entry) -> {
          if (suspects.containsKey(KeyBlock.tagOf(entry))) {
            rows.add(
                new Suspect(
                    KeyBlock.tagOf(entry), new KeyFinder.Row(segment, KeyBlock.rowOf(entry))));
          }
        });
    rows.sort(
        Comparator.<Suspect>comparingLong(
                each -> each.row().segment().extents().getFirst().position())
            .thenComparingInt(each -> each.row().row()));
    for (Suspect suspect : rows) {
      List<KeyFinder.Row> earlier = requireNonNull(suspects.get(suspect.tag()));
      if (!earlier.isEmpty()) {
        List<@Nullable Object> key = finder.read(suspect.row());
        if (earlier.stream().anyMatch(other -> areEqual(key, finder.read(other)))) {
          return Optional.of(key);
        }
      }
      earlier.add(suspect.row());
    }
    return Optional.empty();
  }

  private boolean areEqual(List<@Nullable Object> left, List<@Nullable Object> right) {
    List<SqlType> types = finder.types();
    for (int i = 0; i < types.size(); i++) {
      SqlType type = types.get(i);
      boolean isEqual =
          left.get(i) == null || right.get(i) == null
              ? !nullsAreDistinct && left.get(i) == null && right.get(i) == null
              : ValueOrder.of(type)
                      .compare(
                          Values.repeat(type, left.get(i), 1),
                          0,
                          Values.repeat(type, right.get(i), 1),
                          0)
                  == 0;
      if (!isEqual) {
        return false;
      }
    }
    return true;
  }
}
