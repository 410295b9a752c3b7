package io.sluice.cluster.replica;

import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// One segment, and the members that have it. [Holdings] guards it.
final class Holding {
  enum State {
    ARRIVING,
    SOUND,
    DAMAGED,
    LEAVING
  }

  /// What one member has of it, for as long as one visit lasts.
  static final class Copy {
    final Holding of;
    final int member;
    final long visit;
    State state;
    long usedNanos = System.nanoTime();

    private Copy(Holding of, int member, long visit, State state) {
      this.of = of;
      this.member = member;
      this.visit = visit;
      this.state = state;
    }

    boolean isReadable() {
      return state == State.SOUND || state == State.DAMAGED;
    }
  }

  final SegmentInfo segment;
  final boolean isReplicated;
  final Map<Integer, Copy> copies = HashMap.newHashMap(2);

  /// False while the statement that wrote it is still making its copies.
  boolean isSettled;

  Holding(SegmentInfo segment, TableDefinition table) {
    this.segment = segment;
    isReplicated = table.distribution() instanceof Distribution.Replication;
  }

  /// The others are images, which the catalog has.
  boolean isFile() {
    return segment.home() instanceof SegmentInfo.InFile;
  }

  Copy add(int member, long visit, State state) {
    Copy copy = new Copy(this, member, visit, state);
    copies.put(member, copy);
    return copy;
  }

  List<Integer> soundHolders() {
    return copies.values().stream()
        .filter(copy -> copy.state == State.SOUND)
        .map(copy -> copy.member)
        .toList();
  }
}
