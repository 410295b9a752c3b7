package io.sluice.engine.key;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Scratch;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.RunningQuery;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.ManifestEdit;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Enforces unique indexes: at the end of each statement against what its transaction sees, and at
/// a commit against what others have committed meanwhile.
public final class UniqueKeys {
  private final Cluster cluster;

  /// How a check may work.
  ///
  /// @param checkCancelled throws to end it
  public record Effort(int threads, Runnable checkCancelled) {}

  public UniqueKeys(Cluster cluster) {
    this.cluster = cluster;
  }

  /// A key that would stand twice after a statement's writes.
  ///
  /// @param seen by a table's id, what the statement saw of it; nothing of one that it makes
  public Optional<Duplicate> findIn(
      List<RunningQuery.Write> writes, LongFunction<Optional<TableManifest>> seen, Effort effort) {
    Map<Long, List<RunningQuery.Write>> byTable = new LinkedHashMap<>();
    for (RunningQuery.Write write : writes) {
      if (write.table().indexes().stream().anyMatch(Index::isUnique)) {
        byTable.computeIfAbsent(write.table().id(), _ -> new ArrayList<>()).add(write);
      }
    }
    for (List<RunningQuery.Write> own : byTable.values()) {
      TableDefinition table = own.getFirst().table();
      TableManifest kept = seen.apply(table.id()).orElseGet(() -> TableManifest.empty(table));
      List<PlacedSegment> fresh = new ArrayList<>();
      for (RunningQuery.Write write : own) {
        fresh.addAll(kept.placeAtEnd(write.change().added()));
        kept = kept.with(new ManifestEdit(write.change().deleted(), List.of()));
      }
      Optional<Duplicate> duplicate =
          fresh.isEmpty() ? Optional.empty() : find(table, fresh, kept.placedSegments(), effort);
      if (duplicate.isPresent()) {
        return duplicate;
      }
    }
    return Optional.empty();
  }

  /// Raises 40001 if what two sets of transactions have added shares a key. Neither has a key
  /// twice, so the smaller one can be the one that is looked for.
  public void requireDisjoint(
      TableManifest merged, List<PlacedSegment> own, List<PlacedSegment> others) {
    boolean isSmaller = DuplicateSearch.storedRows(own) <= DuplicateSearch.storedRows(others);
    Optional<Duplicate> duplicate =
        find(
            merged.definition(),
            isSmaller ? own : others,
            isSmaller ? others : own,
            new Effort(Runtime.getRuntime().availableProcessors(), () -> {}));
    if (duplicate.isPresent()) {
      throw duplicate.get().asConflict();
    }
  }

  private Optional<Duplicate> find(
      TableDefinition table,
      List<PlacedSegment> fresh,
      List<PlacedSegment> settled,
      Effort effort) {
    for (Index index : table.indexes()) {
      for (DuplicateSearch search :
          index.isUnique() ? searches(table, index, fresh, settled) : List.<DuplicateSearch>of()) {
        Optional<List<@Nullable Object>> key = run(search, effort);
        if (key.isPresent()) {
          return Optional.of(new Duplicate(table, index, key.get()));
        }
      }
    }
    return Optional.empty();
  }

  /// One replica stands for all, and a key that holds the hash columns has only one shard.
  private List<DuplicateSearch> searches(
      TableDefinition table, Index index, List<PlacedSegment> fresh, List<PlacedSegment> settled) {
    KeyFinder finder = new KeyFinder(cluster, cluster.roster(), table, index.ordinals());
    boolean isReplicated = table.distribution() instanceof Distribution.Replication;
    if (!isReplicated
        && !(table.distribution() instanceof Distribution.Hash(var hashed)
            && index.ordinals().containsAll(hashed))) {
      return List.of(new DuplicateSearch(finder, index, fresh, settled));
    }
    Map<Integer, List<PlacedSegment>> settledByShard = KeyFinder.byShard(settled);
    return KeyFinder.byShard(fresh).entrySet().stream()
        .limit(isReplicated ? 1 : Long.MAX_VALUE)
        .map(
            shard ->
                new DuplicateSearch(
                    finder,
                    index,
                    shard.getValue(),
                    settledByShard.getOrDefault(shard.getKey(), List.of())))
        .toList();
  }

  private Optional<List<@Nullable Object>> run(DuplicateSearch search, Effort effort) {
    AtomicInteger nextRange = new AtomicInteger();
    Supplier<Optional<List<@Nullable Object>>> worker = () -> work(search, nextRange, effort);
    int threads = Math.min(effort.threads(), search.rangeCount());
    if (threads == 1) {
      return worker.get();
    }
    List<CompletableFuture<Optional<List<@Nullable Object>>>> workers =
        IntStream.range(0, threads)
            .mapToObj(_ -> CompletableFuture.supplyAsync(worker, cluster.executor()))
            .toList();
    try {
      CompletableFuture.allOf(workers.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException failed) {
      throw SluiceException.from(requireNonNull(failed.getCause()));
    }
    return workers.stream()
        .map(CompletableFuture::join)
        .filter(Optional::isPresent)
        .findFirst()
        .orElse(Optional.empty());
  }

  private Optional<List<@Nullable Object>> work(
      DuplicateSearch search, AtomicInteger nextRange, Effort effort) {
    try (Scratch scratch = cluster.newScratch()) {
      for (int range; (range = nextRange.getAndIncrement()) < search.rangeCount(); ) {
        effort.checkCancelled().run();
        Optional<List<@Nullable Object>> key = search.find(range, scratch);
        if (key.isPresent()) {
          return key;
        }
      }
      return Optional.empty();
    } finally {
      // Whatever has ended this worker leaves the others nothing to start.
      nextRange.set(search.rangeCount());
    }
  }
}
