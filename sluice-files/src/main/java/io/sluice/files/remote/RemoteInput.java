package io.sluice.files.remote;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.files.format.InputFile;
import io.sluice.plan.catalog.FileVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A remote file that is open. It saves round trips in two ways: a small read fetches its
/// neighbourhood too, and ranges that were announced are fetched together and at once.
final class RemoteInput implements InputFile {
  private static final int ECONOMICAL_READ_BYTES = 4 << 20;
  private static final int NEIGHBOURHOOD_BYTES = 128 << 10;
  private static final int MAX_MERGED_BYTES = 8 << 20;
  private static final int MAX_CALLS_AT_ONCE = 16;

  private record Range(long start, long end) {
    int length() {
      return (int) (end - start);
    }
  }

  private record Block(Range range, byte[] bytes, Call call) {}

  private final FileVersion file;
  private final Resource resource;
  private final Http http;
  private final Lease lease;
  private final long prefetchBytes;
  private final Runnable checkpoint;
  private final List<Range> announced = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();
  private @Nullable Block neighbourhood;

  RemoteInput(
      FileVersion file, Http http, MemoryAccount memory, long prefetchBytes, Runnable checkpoint) {
    this.file = file;
    this.http = http;
    this.prefetchBytes = prefetchBytes;
    this.checkpoint = checkpoint;
    resource = Resource.of(file.path(), requireNonNull(file.access()));
    lease = memory.newLease();
  }

  @Override
  public String path() {
    return file.path();
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public int economicalReadBytes() {
    return Math.clamp(prefetchBytes / 8, NEIGHBOURHOOD_BYTES, ECONOMICAL_READ_BYTES);
  }

  @Override
  public synchronized void willRead(long start, long end) {
    if (start >= 0 && start < Math.min(end, size())) {
      announced.add(new Range(start, Math.min(end, size())));
    }
  }

  @Override
  public void read(long position, byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(position, length, size());
    int done = readFromBlocks(position, bytes, offset, length);
    if (done < length) {
      http.start(
              resource,
              new RangeReceiver(file, position + done, bytes, offset + done, length - done))
          .await(checkpoint);
    }
  }

  @Override
  public synchronized void close() {
    dropBlocks();
  }

  /// Returns how many of the first bytes it has read. The rest are worth a request of their own.
  private synchronized int readFromBlocks(long position, byte[] bytes, int offset, int length) {
    if (!announced.isEmpty()) {
      fetchAnnounced();
    }
    int done = 0;
    while (done < length) {
      long next = position + done;
      Block block =
          blocks.stream()
              .filter(each -> each.range.start <= next && next < each.range.end)
              .findFirst()
              .orElse(null);
      if (block == null && length - done >= NEIGHBOURHOOD_BYTES) {
        break;
      }
      block = block == null ? fetchNeighbourhood(next) : block;
      block.call.await(checkpoint);
      int count = (int) Math.min(length - done, block.range.end - next);
      System.arraycopy(block.bytes, (int) (next - block.range.start), bytes, offset + done, count);
      done += count;
    }
    return done;
  }

  /// At the end of a file it reaches backwards, where a footer lies.
  private Block fetchNeighbourhood(long position) {
    if (neighbourhood != null) {
      neighbourhood.call.abandon();
      blocks.remove(neighbourhood);
      lease.free(neighbourhood.bytes);
      neighbourhood = null;
    }
    long start = Math.clamp(size() - NEIGHBOURHOOD_BYTES, 0, position);
    neighbourhood = fetch(new Range(start, Math.min(start + NEIGHBOURHOOD_BYTES, size())));
    return neighbourhood;
  }

  private void fetchAnnounced() {
    dropBlocks();
    announced.sort(Comparator.comparingLong(Range::start));
    List<Range> merged = new ArrayList<>();
    for (Range range : announced) {
      Range last = merged.isEmpty() ? null : merged.getLast();
      if (last != null
          && range.start - last.end < NEIGHBOURHOOD_BYTES
          && range.end - last.start <= MAX_MERGED_BYTES) {
        merged.set(merged.size() - 1, new Range(last.start, Math.max(last.end, range.end)));
      } else {
        merged.add(range);
      }
    }
    announced.clear();
    for (Range range : merged) {
      if (blocks.size() < MAX_CALLS_AT_ONCE
          && range.end - range.start <= prefetchBytes - lease.heldBytes()) {
        fetch(range);
      }
    }
  }

  private Block fetch(Range range) {
    byte[] bytes = lease.bytes(range.length());
    blocks.add(
        new Block(
            range,
            bytes,
            http.start(resource, new RangeReceiver(file, range.start, bytes, 0, range.length()))));
    return blocks.getLast();
  }

  private void dropBlocks() {
    blocks.forEach(block -> block.call.abandon());
    blocks.clear();
    neighbourhood = null;
    lease.close();
  }
}
