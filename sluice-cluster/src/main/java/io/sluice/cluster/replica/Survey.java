package io.sluice.cluster.replica;

import io.sluice.storage.SegmentInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// What stands between the copies that there are and those that a lineup wants. It is taken under
/// the lock of [Holdings].
final class Survey {
  /// A statement is sure to have opened a copy so long after it was told that it may.
  private static final long SPARE_NANOS = TimeUnit.SECONDS.toNanos(10);

  /// For one member in one round, so that the shards that are complete can move meanwhile.
  private static final long MAX_COPIED_BYTES = 256 << 20;

  /// Claimed, to be taken away.
  final List<Holding.Copy> spares = new ArrayList<>();

  /// Those with a damaged copy and a sound one.
  final List<Holding> mendable = new ArrayList<>();

  /// Whether nothing is left to do, now or later.
  boolean isTidy = true;

  /// Whether every file has all its copies on members that are to stay.
  boolean isSafe = true;

  private final Lineup lineup;
  private final Predicate<Holding> hasSource;
  private final Set<Integer> staying;
  private final Map<Integer, List<SegmentInfo>> lacking = new HashMap<>();
  private final long now = System.nanoTime();

  Survey(Lineup lineup, Predicate<Holding> hasSource, Stream<Holding> holdings) {
    this.lineup = lineup;
    this.hasSource = hasSource;
    staying = Set.copyOf(lineup.staying());
    isSafe = staying.size() >= lineup.replicaCount();
    holdings.forEach(this::look);
  }

  /// The files to copy to each member in this round, shard by shard.
  Map<Integer, List<Long>> nextCopies() {
    Map<Integer, List<Long>> next = new HashMap<>();
    lacking.forEach(
        (member, files) -> {
          files.sort(Comparator.comparingInt(SegmentInfo::shard));
          List<Long> ids = new ArrayList<>();
          for (long bytes = 0; ids.size() < files.size() && bytes < MAX_COPIED_BYTES; ) {
            SegmentInfo file = files.get(ids.size());
            ids.add(file.id());
            bytes += file.bytes();
          }
          next.put(member, ids);
        });
    return next;
  }

  private void look(Holding holding) {
    Set<Integer> keepers = lineup.keepers(holding);
    List<Integer> sound = holding.soundHolders();
    if (holding.isFile()) {
      isSafe &= sound.stream().filter(staying::contains).count() >= lineup.replicaCount();
      if (!sound.isEmpty()
          && holding.copies.values().stream()
              .anyMatch(copy -> copy.state == Holding.State.DAMAGED)) {
        mendable.add(holding);
        isTidy = false;
      }
      if (!sound.containsAll(keepers)) {
        if (hasSource.test(holding)) {
          isTidy = false;
          keepers.stream()
              .filter(member -> !holding.copies.containsKey(member))
              .forEach(
                  member ->
                      lacking.computeIfAbsent(member, _ -> new ArrayList<>()).add(holding.segment));
        }
        return;
      }
    }
    if (!holding.isReplicated && lineup.isAtRest(holding.segment.shard())) {
      for (Holding.Copy copy : holding.copies.values()) {
        if (!keepers.contains(copy.member)) {
          isTidy = false;
          if (copy.isReadable() && now - copy.usedNanos > SPARE_NANOS) {
            copy.state = Holding.State.LEAVING;
            spares.add(copy);
          }
        }
      }
    }
  }
}
