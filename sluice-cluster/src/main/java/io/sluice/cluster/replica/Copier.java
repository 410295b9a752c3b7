package io.sluice.cluster.replica;

import io.sluice.cluster.net.Endpoint;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Transport;
import io.sluice.exec.query.NodeServices;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.disk.SegmentFolder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/// Brings copies to members and takes them away, and keeps [Holdings] true to that. Thread-safe.
final class Copier {
  /// With the size of an image, this bounds a message.
  private static final int REGISTERED_PER_CALL = 64;

  /// The next coordinator has to wait for a fetch to end.
  private static final int FETCHED_PER_CALL = 8;

  private static final System.Logger LOG = System.getLogger(Copier.class.getName());

  private final Endpoint endpoint;
  private final Holdings holdings;
  private final Executor threads;
  private final Supplier<Set<Integer>> usable;
  private final Set<Long> ownFiles;

  /// @param ownFiles those that the coordinator can give out itself
  Copier(
      Endpoint endpoint,
      Holdings holdings,
      Executor threads,
      Supplier<Set<Integer>> usable,
      Set<Long> ownFiles) {
    this.endpoint = endpoint;
    this.holdings = holdings;
    this.threads = threads;
    this.usable = usable;
    this.ownFiles = ownFiles;
  }

  /// Returns once the member can read the segments, and says whether it had to copy a file.
  boolean supply(int member, List<Long> ids) {
    boolean hasCopied = false;
    while (true) {
      List<Holding.Copy> claimed = holdings.claim(member, ids);
      if (claimed.isEmpty()) {
        return hasCopied;
      }
      hasCopied |= claimed.stream().anyMatch(copy -> copy.of.isFile());
      try {
        bring(
            member,
            claimed,
            copy -> copy.of.isFile() ? OptionalInt.of(sourceOf(copy.of)) : OptionalInt.empty());
      } catch (SluiceException failure) {
        if (!wasDropped(failure.report()) && !discardsDamage(failure.report())) {
          throw failure;
        }
      }
    }
  }

  /// Supplies all at once, and returns the failures.
  List<SluiceException> supplyAll(Map<Integer, List<Long>> byMember) {
    List<SluiceException> failures = new CopyOnWriteArrayList<>();
    CompletableFuture.allOf(
            byMember.entrySet().stream()
                .map(
                    each ->
                        CompletableFuture.runAsync(
                            () -> {
                              try {
                                supply(each.getKey(), each.getValue());
                              } catch (SluiceException failure) {
                                failures.add(failure);
                              }
                            },
                            threads))
                .toArray(CompletableFuture<?>[]::new))
        .join();
    return failures;
  }

  /// For claimed files that the member has already.
  void register(int member, List<Holding.Copy> claimed) {
    bring(member, claimed, _ -> OptionalInt.empty());
  }

  /// Takes away copies that have been claimed for that.
  void discard(List<Holding.Copy> claimed) {
    try {
      claimed.stream()
          .collect(Collectors.groupingBy(copy -> copy.visit))
          .forEach(
              (visit, copies) ->
                  Transport.ifReachable(
                      () ->
                          endpoint.call(
                              copies.getFirst().member,
                              new ReplicaCall.Discard(
                                  visit,
                                  copies.stream().map(copy -> copy.of.segment.id()).toList()))));
    } finally {
      holdings.conclude(claimed, false);
    }
  }

  /// Neither waits nor fails. What a member misses is an orphan at its next visit.
  void drop(int member, List<Long> ids) {
    if (!ids.isEmpty()) {
      Transport.ifReachable(() -> endpoint.tell(member, new Message.DropSegments(ids)));
    }
  }

  /// The file that an error says is damaged.
  Optional<Holding> damagedIn(SluiceException.Report failure) {
    OptionalLong id =
        failure.state() == SqlState.DATA_CORRUPTED
            ? SegmentFolder.namedIn(failure.message())
            : OptionalLong.empty();
    return id.isPresent() ? holdings.find(id.getAsLong()) : Optional.empty();
  }

  /// Has each copy verified, and discards those that are damaged unless all are. Returns how many
  /// are damaged.
  int check(Holding file) {
    List<Integer> damaged = new ArrayList<>();
    for (int member : holdings.soundHolders(file)) {
      Transport.ifReachable(
          () -> {
            if (!endpoint.call(member, new ReplicaCall.Verify(file.segment))) {
              LOG.log(
                  System.Logger.Level.WARNING,
                  "segment %016x is damaged on node %s"
                      .formatted(file.segment.id(), Transport.nameOf(member)));
              damaged.add(member);
            }
          });
    }
    discard(holdings.condemn(file, damaged));
    return damaged.size();
  }

  boolean hasSource(Holding file) {
    return !holdings.soundHolders(file).isEmpty() || ownFiles.contains(file.segment.id());
  }

  /// A member that holds the file, and at best one that all others reach.
  int sourceOf(Holding file) {
    List<Integer> holders = holdings.soundHolders(file);
    if (holders.isEmpty()) {
      if (ownFiles.contains(file.segment.id())) {
        return NodeServices.COORDINATOR;
      }
      throw new SluiceException(
              SqlState.CONNECTION_FAILURE,
              "no node that is up has a sound copy of %s"
                  .formatted(
                      file.isReplicated ? "a replicated table" : "shard " + file.segment.shard()))
          .detail("Segment %016x is missing.".formatted(file.segment.id()))
          .hint("Start the nodes that sluice_nodes shows as down, or restore a backup.");
    }
    return holders.stream().filter(usable.get()::contains).findFirst().orElse(holders.getFirst());
  }

  /// The background loop pins nothing, so a file can go while it is being copied.
  private boolean wasDropped(SluiceException.Report failure) {
    return failure.state() == SqlState.DATA_CORRUPTED
        && SegmentFolder.namedIn(failure.message()).isPresent()
        && damagedIn(failure).isEmpty();
  }

  private boolean discardsDamage(SluiceException.Report failure) {
    return damagedIn(failure).filter(file -> check(file) > 0 && hasSource(file)).isPresent();
  }

  /// @param sources gives none for a segment that needs no copying
  private void bring(
      int member, List<Holding.Copy> claimed, Function<Holding.Copy, OptionalInt> sources) {
    Set<Holding.Copy> open = new HashSet<>(claimed);
    try {
      claimed.stream()
          .collect(Collectors.groupingBy(sources))
          .forEach(
              (source, copies) -> {
                for (List<Holding.Copy> some :
                    copies.stream()
                        .gather(
                            Gatherers.windowFixed(
                                source.isPresent() ? FETCHED_PER_CALL : REGISTERED_PER_CALL))
                        .toList()) {
                  List<SegmentInfo> segments = some.stream().map(copy -> copy.of.segment).toList();
                  endpoint.call(
                      member,
                      source.isPresent()
                          ? new ReplicaCall.Fetch(source.getAsInt(), segments)
                          : new ReplicaCall.Register(segments));
                  some.forEach(open::remove);
                  drop(member, holdings.conclude(some, true));
                }
              });
    } finally {
      holdings.conclude(List.copyOf(open), false);
    }
  }
}
