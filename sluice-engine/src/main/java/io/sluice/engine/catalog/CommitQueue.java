package io.sluice.engine.catalog;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.storage.SegmentInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Puts commits in order, and has those that wait at the same time written together. Each builds on
/// the one before, durable or not, and is published only once it is durable. Thread-safe.
///
/// There is no thread for it: a committer that finds no one writing writes for all that wait.
final class CommitQueue {
  private static final class Waiter {
    final Pin writer;
    final Draft draft;
    final Delta delta;
    final Version version;
    boolean isDone;
    @Nullable SluiceException failure;

    Waiter(Pin writer, Draft draft, long lastId) {
      this.writer = writer;
      this.draft = draft;
      delta = draft.delta(lastId);
      version = draft.finish(lastId);
    }
  }

  private final Journal journal;
  private final Published published;
  private final LongSupplier lastId;
  private final Consumer<List<SegmentInfo>> free;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition written = lock.newCondition();

  /// Those that are being written come first.
  private final List<Waiter> waiting = new ArrayList<>();

  /// The segments of failed commits that a crash may bring back.
  private final Set<Long> inDoubt = ConcurrentHashMap.newKeySet();

  private final List<SegmentInfo> keptForDoubt = new ArrayList<>();
  private boolean isWriting;

  CommitQueue(
      Journal journal, Published published, LongSupplier lastId, Consumer<List<SegmentInfo>> free) {
    this.journal = journal;
    this.published = published;
    this.lastId = lastId;
    this.free = free;
  }

  /// Returns once the draft is durable and published. Nothing interrupts the wait, so the outcome
  /// is always known.
  ///
  /// @param step makes a draft of the latest version, while no other commit does
  Draft commit(Pin writer, Function<Version, Draft> step) {
    lock.lock();
    try {
      Draft draft;
      try {
        draft = step.apply(waiting.isEmpty() ? published.current() : waiting.getLast().version);
      } catch (SluiceException conflict) {
        // The next attempt has to see what this one lost to.
        if (!waiting.isEmpty()) {
          await(waiting.getLast());
        }
        throw conflict;
      }
      Waiter own = new Waiter(writer, draft, lastId.getAsLong());
      waiting.add(own);
      await(own);
      if (own.failure != null) {
        throw new SluiceException(own.failure.report(), own.failure);
      }
      return draft;
    } finally {
      lock.unlock();
    }
  }

  /// Frees segments that were never published, once no crash can bring their commit back.
  void discard(List<SegmentInfo> segments) {
    if (inDoubt.isEmpty()) {
      free.accept(segments);
      return;
    }
    lock.lock();
    try {
      Map<Boolean, List<SegmentInfo>> byDoubt =
          segments.stream().collect(Collectors.partitioningBy(each -> inDoubt.contains(each.id())));
      keptForDoubt.addAll(byDoubt.getOrDefault(true, List.of()));
      free.accept(byDoubt.getOrDefault(false, List.of()));
    } finally {
      lock.unlock();
    }
  }

  private void await(Waiter waiter) {
    while (!waiter.isDone) {
      if (isWriting) {
        written.awaitUninterruptibly();
      } else {
        writeAll();
      }
    }
  }

  private void writeAll() {
    int count = waiting.size();
    List<Delta> deltas = new ArrayList<>();
    for (Waiter waiter : waiting) {
      if (journal != Journal.NONE && !waiter.delta.isEmpty()) {
        deltas.add(waiter.delta);
      }
    }
    SluiceException failure = deltas.isEmpty() ? null : write(deltas);
    // Those that came during a write that failed have built on it.
    List<Waiter> done = waiting.subList(0, failure == null ? count : waiting.size());
    for (Waiter waiter : done) {
      if (failure == null) {
        published.publish(
            waiter.writer, waiter.version, waiter.draft.added(), waiter.draft.removed());
      } else if (failure.state() == SqlState.TRANSACTION_RESOLUTION_UNKNOWN) {
        waiter.draft.added().forEach(segment -> inDoubt.add(segment.id()));
      }
      waiter.failure = failure;
      waiter.isDone = true;
    }
    done.clear();
    written.signalAll();
    if (failure == null && !deltas.isEmpty() && !inDoubt.isEmpty()) {
      inDoubt.clear();
      free.accept(List.copyOf(keptForDoubt));
      keptForDoubt.clear();
    }
  }

  /// Lets others join the queue meanwhile.
  private @Nullable SluiceException write(List<Delta> deltas) {
    isWriting = true;
    lock.unlock();
    try {
      journal.write(deltas, published.current());
      return null;
    } catch (RuntimeException | Error failure) {
      return SluiceException.from(failure);
    } finally {
      lock.lock();
      isWriting = false;
    }
  }
}
