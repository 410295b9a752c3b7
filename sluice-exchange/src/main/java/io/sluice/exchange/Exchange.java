package io.sluice.exchange;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.spool.Spool;
import io.sluice.exchange.spool.SpoolFiles;
import io.sluice.exchange.task.Urgency;
import io.sluice.exchange.task.Waiter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A log of chunks that many tasks write and read at once.
///
/// Chunks of the frontier's batch are published as they come, and later ones are staged until the
/// frontier reaches them, so the stream is always in order. Without indexes, every chunk belongs to
/// [BatchIndex#FIRST] and is published on arrival.
///
/// One lock guards all state. Wake-ups, listeners and spool I/O run after it is released.
public final class Exchange implements AutoCloseable {
  /// @param peakBytes the most that was resident at once
  public record Usage(long rangeCount, long peakBytes, long spooledBytes) {}

  private static final int MAX_SPINS = 200;

  private final ReentrantLock lock = new ReentrantLock();
  private final Budget budget;
  private final MemoryAccount account;
  private final Spool spool;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final List<Subscription> subscriptions = new ArrayList<>();
  private final Map<Waiter, BatchIndex> waitingWriters = new LinkedHashMap<>();
  private List<Runnable> afterUnlock = new ArrayList<>();
  private ChunkLog log = new ChunkLog(this::free);
  private int epoch;
  private @Nullable SluiceException failure;
  private long peakBytes;

  /// What may still be written for the last starving reader. Without it, a reader far ahead of
  /// another would have to starve once for each chunk.
  private long allowanceBytes;

  /// Whether demand has admitted chunks beyond the budgets, which is the only reason to spool.
  private boolean isOverdrawn;

  private volatile boolean isStarved;
  private volatile boolean isAbandoned;

  public Exchange(Budget budget, MemoryAccount account, SpoolFiles files) {
    this.budget = budget;
    this.account = account;
    spool = new Spool(files, account, budget.residentBytes());
  }

  public ExchangeWriter writer() {
    return locked(() -> new ExchangeWriter(this, epoch));
  }

  /// Consumers subscribe before the first write.
  public Subscription subscribe(ScanMode mode) {
    return add(new Subscription(this, mode, false));
  }

  /// A consumer that starts only after the producers end, and so always counts as starving.
  public Subscription hold(ScanMode mode) {
    return add(new Subscription(this, mode, true));
  }

  /// Whether an urgent reader waits, or a consumer holds the stream.
  public boolean isStarved() {
    return isStarved;
  }

  /// Whether every consumer has left, so that writing is pointless.
  public boolean isAbandoned() {
    return isAbandoned;
  }

  /// The listener runs whenever the exchange becomes starved or abandoned.
  public void onDemandChange(Runnable listener) {
    listeners.add(listener);
  }

  public Usage usage() {
    return locked(() -> new Usage(log.rangeCount(), peakBytes, spool.writtenBytes()));
  }

  /// Spools the chunks that are needed last, until no more than `residentBytes` stay in memory.
  public void spoolDownTo(long residentBytes) {
    for (Victim victim; (victim = locked(() -> takeVictim(residentBytes))) != null; ) {
      spoolOne(victim.slot(), victim.chunk());
    }
  }

  /// Frees everything, and makes every later read and write raise the first failure.
  public void fail(SluiceException cause) {
    change(
        () -> {
          failure = failure == null ? cause : failure;
          tearDown();
        });
  }

  /// Starts again, empty and without consumers. Earlier writers and readers change nothing any
  /// more.
  public void reset() {
    change(
        () -> {
          tearDown();
          epoch++;
          log = new ChunkLog(this::free);
          allowanceBytes = 0;
          isOverdrawn = false;
          isAbandoned = false;
        });
  }

  @Override
  public void close() {
    fail(new SluiceException(SqlState.QUERY_CANCELED, "the statement was closed"));
  }

  MemoryAccount account() {
    return account;
  }

  /// Appends the chunk, if there is one, unless the waiter, if there is one, has to wait.
  boolean tryAppend(
      int writerEpoch, BatchIndex batch, @Nullable SealedChunk chunk, @Nullable Waiter waiter) {
    Outcome outcome = locked(() -> append(writerEpoch, batch, chunk, waiter));
    if (outcome == Outcome.MUST_SPOOL) {
      spoolDownTo(budget.residentBytes());
    }
    return outcome != Outcome.MUST_WAIT;
  }

  void advance(int writerEpoch, BatchIndex minimum) {
    change(
        () -> {
          if (writerEpoch == epoch && log.advance(minimum)) {
            wakeReaders();
            wakeWritersWithRoom();
          }
        });
  }

  /// Runs a reader's step, and retires what no consumer needs after it.
  @Nullable Signal read(Function<ChunkLog, @Nullable Signal> step) {
    return this.<@Nullable Signal>locked(
        () -> {
          throwIfFailed();
          Signal signal = step.apply(log);
          retire();
          return signal;
        });
  }

  void readerWaits(boolean isUrgent) {
    if (isUrgent) {
      allowanceBytes = budget.publishedBytes() / 2;
    }
    wakeWritersWithRoom();
  }

  void unsubscribe(Subscription subscription) {
    change(() -> remove(subscription));
  }

  /// The lock is held.
  void remove(Subscription subscription) {
    if (!subscriptions.remove(subscription)) {
      return;
    }
    subscription.detach();
    if (subscriptions.isEmpty()) {
      isAbandoned = true;
      tearDown();
      afterUnlock.addAll(listeners);
    } else {
      retire();
    }
  }

  void change(Runnable action) {
    locked(
        () -> {
          action.run();
          return this;
        });
  }

  void afterUnlock(Runnable action) {
    afterUnlock.add(action);
  }

  private enum Outcome {
    DONE,
    MUST_WAIT,
    MUST_SPOOL
  }

  private record Victim(Slot slot, SealedChunk chunk) {}

  private Subscription add(Subscription subscription) {
    change(
        () -> {
          assert log.isUnwritten() : "a consumer subscribed after the first write";
          if (subscription.mode.claimsBatches()) {
            log.directory();
          }
          subscriptions.add(subscription);
        });
    return subscription;
  }

  private Outcome append(
      int writerEpoch, BatchIndex batch, @Nullable SealedChunk chunk, @Nullable Waiter waiter) {
    throwIfFailed();
    if (writerEpoch != epoch || isAbandoned) {
      return Outcome.DONE;
    }
    if (waiter != null) {
      if (!hasRoom(batch, false)) {
        if (!isAdmittedByDemand(batch, waiter)) {
          waitingWriters.put(waiter, batch);
          return Outcome.MUST_WAIT;
        }
        isOverdrawn = true;
      }
      waitingWriters.remove(waiter);
    }
    if (chunk == null) {
      return Outcome.DONE;
    }
    account.reserve(Slot.METADATA_BYTES);
    log.add(batch, chunk.retain());
    allowanceBytes -= chunk.sizeBytes();
    peakBytes = Math.max(peakBytes, log.residentBytes());
    wakeReaders();
    return isOverdrawn && log.residentBytes() > budget.residentBytes()
        ? Outcome.MUST_SPOOL
        : Outcome.DONE;
  }

  private boolean hasRoom(BatchIndex batch, boolean ignoresPublished) {
    return (ignoresPublished || log.publishedBytes() < budget.publishedBytes())
        && (!log.frontier().isBefore(batch) || log.stagedBytes() < budget.stagedBytes());
  }

  private void retire() {
    long position = log.end();
    long range = Long.MAX_VALUE;
    for (Subscription subscription : subscriptions) {
      position = Math.min(position, subscription.firstNeededPosition(log));
      range = Math.min(range, subscription.firstNeededRange());
    }
    log.retireBefore(position, range);
    // Waiting for half the budget lets a writer do a long stretch of work for each hand-off.
    if (log.publishedBytes() <= budget.publishedBytes() / 2) {
      isOverdrawn &= log.residentBytes() > budget.residentBytes();
      wakeWritersWithRoom();
    }
  }

  private void wakeReaders() {
    for (Subscription subscription : subscriptions) {
      subscription.wakeReaders(log);
    }
  }

  private void wakeWritersWithRoom() {
    for (var writers = waitingWriters.entrySet().iterator(); writers.hasNext(); ) {
      Map.Entry<Waiter, BatchIndex> writer = writers.next();
      if (hasRoom(writer.getValue(), false)
          || isAdmittedByDemand(writer.getValue(), writer.getKey())) {
        afterUnlock.add(writer.getKey()::wake);
        writers.remove();
      }
    }
  }

  private boolean isAdmittedByDemand(BatchIndex batch, Waiter writer) {
    Urgency urgency = writer.urgency();
    return urgency == Urgency.URGENT
        || hasRoom(batch, urgency == Urgency.DEMANDED || allowanceBytes > 0);
  }

  private @Nullable Victim takeVictim(long residentBytes) {
    if (log.residentBytes() <= residentBytes) {
      return null;
    }
    long leading =
        subscriptions.stream().mapToLong(each -> each.firstNeededPosition(log)).max().orElse(0);
    Slot slot = log.takeVictim(leading);
    return new Victim(slot, requireNonNull(slot.chunk).retain());
  }

  /// Readers go on using the resident chunk while it is written.
  private void spoolOne(Slot slot, SealedChunk chunk) {
    try {
      Spool.Extent extent = spool.write(chunk.chunk());
      change(
          () -> {
            afterUnlock.add(slot.isDropped ? extent::release : chunk::release);
            slot.chunk = null;
            slot.extent = extent;
          });
    } catch (SluiceException cause) {
      fail(cause);
      throw cause;
    } finally {
      chunk.release();
    }
  }

  private void free(Slot slot) {
    account.release(Slot.METADATA_BYTES);
    afterUnlock.add(
        slot.chunk != null ? slot.chunk::release : requireNonNull(slot.extent)::release);
  }

  private void tearDown() {
    subscriptions.forEach(Subscription::detach);
    subscriptions.clear();
    log.dropAll();
    waitingWriters.keySet().forEach(writer -> afterUnlock.add(writer::wake));
    waitingWriters.clear();
  }

  private void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }

  private <T extends @Nullable Object> T locked(Supplier<T> action) {
    lock();
    try {
      return action.get();
    } finally {
      unlock();
    }
  }

  /// The lock is held for far less time than a parked thread takes to wake.
  private void lock() {
    for (int spin = 0; spin < MAX_SPINS; spin++) {
      if (!lock.isLocked() && lock.tryLock()) {
        return;
      }
      Thread.onSpinWait();
    }
    lock.lock();
  }

  private void unlock() {
    boolean wasStarved = isStarved;
    boolean isStarving = false;
    for (Subscription subscription : subscriptions) {
      isStarving |= subscription.isStarving();
    }
    isStarved = isStarving;
    if (isStarving && !wasStarved) {
      afterUnlock.addAll(listeners);
    }
    List<Runnable> actions = List.of();
    if (!afterUnlock.isEmpty()) {
      actions = afterUnlock;
      afterUnlock = new ArrayList<>();
    }
    lock.unlock();
    actions.forEach(Runnable::run);
  }
}
