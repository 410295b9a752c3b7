package io.sluice.exchange;

import io.sluice.exchange.chunk.SealedChunk;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// An exchange's chunks: the published stream, and those staged ahead of the frontier. Neither
/// publishing nor spooling moves a position. Guarded by the exchange's lock.
final class ChunkLog {
  private final Window<Slot> stream = new Window<>();
  private final NavigableSet<Slot> staged = new TreeSet<>();
  private final NavigableSet<Slot> resident = new TreeSet<>();
  private final Consumer<Slot> onDrop;
  private @Nullable RangeDirectory directory;
  private BatchIndex frontier = BatchIndex.FIRST;
  private long arrivals;
  private long publishedBytes;
  private long stagedBytes;
  private long residentBytes;

  ChunkLog(Consumer<Slot> onDrop) {
    this.onDrop = onDrop;
  }

  BatchIndex frontier() {
    return frontier;
  }

  boolean isComplete() {
    return frontier.equals(BatchIndex.END);
  }

  boolean isUnwritten() {
    return arrivals == 0;
  }

  long end() {
    return stream.end();
  }

  Slot get(long position) {
    return stream.get(position);
  }

  long publishedBytes() {
    return publishedBytes;
  }

  long stagedBytes() {
    return stagedBytes;
  }

  long residentBytes() {
    return residentBytes;
  }

  /// Starts the directory at its first use.
  RangeDirectory directory() {
    if (directory == null) {
      directory = new RangeDirectory();
    }
    return directory;
  }

  long rangeCount() {
    return directory == null ? 0 : directory.count();
  }

  /// The position after a range's last chunk so far.
  long rangeEnd(long number) {
    return number + 1 < rangeCount() ? directory().get(number + 1).start() : end();
  }

  boolean isRangeClosed(long number) {
    return directory().get(number).producerBatch().isBefore(frontier);
  }

  void add(BatchIndex batch, SealedChunk chunk) {
    assert !batch.isBefore(frontier) : "a chunk entered closed batch " + batch;
    Slot slot = new Slot(batch, arrivals++, chunk);
    resident.add(slot);
    residentBytes += slot.sizeBytes;
    if (frontier.isBefore(batch)) {
      staged.add(slot);
      stagedBytes += slot.sizeBytes;
    } else {
      publish(slot);
    }
  }

  /// Splices in what was staged up to the new frontier. Returns whether the frontier moved.
  boolean advance(BatchIndex minimum) {
    if (!frontier.isBefore(minimum)) {
      return false;
    }
    frontier = minimum;
    while (!staged.isEmpty() && !frontier.isBefore(staged.first().batch)) {
      Slot slot = staged.removeFirst();
      stagedBytes -= slot.sizeBytes;
      publish(slot);
    }
    return true;
  }

  void retireBefore(long position, long rangeNumber) {
    while (stream.start() < position) {
      Slot slot = stream.removeFirst();
      publishedBytes -= slot.sizeBytes;
      drop(slot);
    }
    if (directory != null) {
      directory.forgetBefore(rangeNumber);
    }
  }

  void dropAll() {
    retireBefore(end(), rangeCount());
    staged.forEach(this::drop);
    staged.clear();
    stagedBytes = 0;
  }

  /// Picks the resident chunk that is needed last, and stops counting it as resident. One that the
  /// leading consumer has passed waits for a laggard, so it goes before those still ahead.
  Slot takeVictim(long leadingPosition) {
    Slot victim =
        leadingPosition > stream.start() ? resident.floor(get(leadingPosition - 1)) : null;
    victim = victim == null ? resident.last() : victim;
    resident.remove(victim);
    residentBytes -= victim.sizeBytes;
    return victim;
  }

  private void publish(Slot slot) {
    if (directory != null) {
      directory.record(slot.batch, end());
    }
    stream.add(slot);
    publishedBytes += slot.sizeBytes;
  }

  private void drop(Slot slot) {
    if (resident.remove(slot)) {
      residentBytes -= slot.sizeBytes;
    }
    slot.isDropped = true;
    onDrop.accept(slot);
  }
}
