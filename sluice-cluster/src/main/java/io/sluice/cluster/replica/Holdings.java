package io.sluice.cluster.replica;

import io.sluice.engine.catalog.Version;
import io.sluice.engine.node.Transport;
import io.sluice.exchange.task.Caller;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.SegmentStore;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// Which member has which segment, as far as the active coordinator knows. A member that is away
/// has nothing. Thread-safe, and it sends no message.
final class Holdings {
  /// What a member's inventory comes to.
  ///
  /// @param known claimed, since the member has yet to register them
  /// @param orphans which no statement can commit any more
  record Arrival(List<Holding.Copy> known, List<Long> orphans) {}

  private final Map<Long, Holding> byId = new HashMap<>();
  private final Map<Integer, Long> visits = new HashMap<>();

  Holdings(Version committed) {
    for (TableManifest table : committed.manifests()) {
      for (SegmentInfo segment : table.segments()) {
        Holding holding = new Holding(segment, table.definition());
        holding.isSettled = true;
        byId.put(segment.id(), holding);
      }
    }
  }

  synchronized long lastIdOf(int member) {
    return byId.keySet().stream()
        .filter(id -> SegmentStore.writerOf(id) == member)
        .reduce(0L, Math::max);
  }

  synchronized Arrival arrive(int member, ReplicaCall.Inventory inventory) {
    visits.put(member, inventory.visit());
    Arrival arrival = new Arrival(new ArrayList<>(), new ArrayList<>());
    for (long id : inventory.files()) {
      Holding holding = byId.get(id);
      if (holding == null) {
        arrival.orphans().add(id);
      } else {
        arrival.known().add(holding.add(member, inventory.visit(), Holding.State.ARRIVING));
      }
    }
    return arrival;
  }

  synchronized void leave(int member) {
    if (visits.remove(member) != null) {
      byId.values().forEach(holding -> holding.copies.remove(member));
      notifyAll();
    }
  }

  /// Takes in what a member has written. A file from before its visit has been taken for an orphan,
  /// or will be, so that raises 08006.
  synchronized List<Holding> admit(TableDefinition table, int writer, List<SegmentInfo> segments) {
    Long visit = visits.get(writer);
    List<Holding> files = new ArrayList<>();
    for (SegmentInfo segment : segments) {
      if (visit == null || segment.id() < visit) {
        throw Transport.lost(writer);
      }
      Holding holding = new Holding(segment, table);
      holding.add(writer, visit, Holding.State.SOUND);
      holding.isSettled = !holding.isFile();
      byId.put(segment.id(), holding);
      if (holding.isFile()) {
        files.add(holding);
      }
    }
    return files;
  }

  /// Whether each has so many sound copies. If so, they count from now on.
  synchronized boolean settle(List<Holding> files, int copyCount) {
    boolean isSafe = files.stream().allMatch(file -> file.soundHolders().size() >= copyCount);
    files.forEach(file -> file.isSettled = isSafe);
    return isSafe;
  }

  /// Returns the ids that each member must drop. Copies that are on their way go when they arrive.
  synchronized Map<Integer, List<Long>> forget(Collection<SegmentInfo> segments) {
    Map<Integer, List<Long>> byMember = new HashMap<>();
    for (SegmentInfo segment : segments) {
      Holding holding = byId.remove(segment.id());
      if (holding != null) {
        holding.copies.values().stream()
            .filter(Holding.Copy::isReadable)
            .forEach(
                copy ->
                    byMember
                        .computeIfAbsent(copy.member, _ -> new ArrayList<>())
                        .add(segment.id()));
      }
    }
    return byMember;
  }

  /// Claims the copies that the member lacks, which the caller must then [#conclude]. If there are
  /// none it waits for those that others have claimed, so an empty result means that it has all.
  synchronized List<Holding.Copy> claim(int member, List<Long> ids) {
    while (true) {
      Long visit = visits.get(member);
      if (visit == null) {
        throw Transport.lost(member);
      }
      long now = System.nanoTime();
      List<Holding.Copy> claimed = new ArrayList<>();
      boolean isBusy = false;
      for (long id : ids) {
        Holding holding = byId.get(id);
        if (holding != null) {
          Holding.Copy copy = holding.copies.get(member);
          if (copy == null) {
            claimed.add(holding.add(member, visit, Holding.State.ARRIVING));
          } else {
            copy.usedNanos = now;
            isBusy |= !copy.isReadable();
          }
        }
      }
      if (!claimed.isEmpty() || !isBusy) {
        return claimed;
      }
      try {
        wait();
      } catch (InterruptedException interrupted) {
        throw Caller.cancelledBy(interrupted);
      }
    }
  }

  /// Ends claims, to bring or to take away. Returns the ids of those that are there and whose
  /// segments have been forgotten meanwhile.
  synchronized List<Long> conclude(List<Holding.Copy> claimed, boolean areThere) {
    List<Long> forgotten = new ArrayList<>();
    for (Holding.Copy copy : claimed) {
      long id = copy.of.segment.id();
      if (!areThere) {
        copy.of.copies.remove(copy.member, copy);
      } else if (byId.containsKey(id)) {
        copy.state = Holding.State.SOUND;
        copy.usedNanos = System.nanoTime();
      } else {
        forgotten.add(id);
      }
    }
    notifyAll();
    return forgotten;
  }

  synchronized Optional<Holding> find(long id) {
    return Optional.ofNullable(byId.get(id));
  }

  synchronized List<Integer> soundHolders(Holding holding) {
    return holding.soundHolders();
  }

  /// Notes which copies are damaged. If another is sound, they are claimed to be taken away.
  synchronized List<Holding.Copy> condemn(Holding holding, Collection<Integer> members) {
    for (int member : members) {
      Holding.Copy copy = holding.copies.get(member);
      if (copy != null && copy.isReadable()) {
        copy.state = Holding.State.DAMAGED;
      }
    }
    if (holding.soundHolders().isEmpty()) {
      return List.of();
    }
    List<Holding.Copy> damaged =
        holding.copies.values().stream()
            .filter(copy -> copy.state == Holding.State.DAMAGED)
            .toList();
    damaged.forEach(copy -> copy.state = Holding.State.LEAVING);
    return damaged;
  }

  /// Runs with the lock, on all that are settled.
  synchronized <T> T survey(Function<Stream<Holding>, T> surveyor) {
    return surveyor.apply(byId.values().stream().filter(holding -> holding.isSettled));
  }
}
