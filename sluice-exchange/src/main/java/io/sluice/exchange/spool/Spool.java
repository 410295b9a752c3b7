package io.sluice.exchange.spool;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.chunk.ChunkCodec;
import io.sluice.exchange.chunk.SealedChunk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One exchange's spooled chunks, in segments that are deleted as soon as nothing in them is
/// needed. Thread-safe; reads and writes run outside its lock.
public final class Spool {
  private static final long MAX_SEGMENT_BYTES = 32 << 20;

  private final SpoolFiles files;
  private final MemoryAccount account;
  private final long minSegmentBytes;
  private final boolean packs;
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicLong writtenBytes = new AtomicLong();
  private @Nullable Segment current;

  /// Segments grow with what was written, so that a long spool does not use up file descriptors.
  public Spool(SpoolFiles files, MemoryAccount account, long minSegmentBytes) {
    this(files, account, minSegmentBytes, false);
  }

  /// @param packs whether narrow integers take fewer bytes on disk
  public Spool(SpoolFiles files, MemoryAccount account, long minSegmentBytes, boolean packs) {
    this.packs = packs;
    this.files = files;
    this.account = account;
    this.minSegmentBytes = Math.min(minSegmentBytes, MAX_SEGMENT_BYTES);
  }

  public long writtenBytes() {
    return writtenBytes.get();
  }

  /// The caller holds the extent's first reference.
  public Extent write(Chunk chunk) {
    return write(List.of(chunk)).getFirst();
  }

  /// Writes the chunks end to end, with one call to the system.
  public List<Extent> write(List<Chunk> chunks) {
    if (chunks.isEmpty()) {
      return List.of();
    }
    int[] lengths = chunks.stream().mapToInt(ChunkCodec::encodedBytes).toArray();
    try (Lease lease = account.newLease()) {
      ByteBuffer encoded =
          ByteBuffer.wrap(
              lease.bytes(ByteBuilder.checkedLength(Arrays.stream(lengths).asLongStream().sum())));
      int[] ends = new int[lengths.length];
      for (int i = 0; i < ends.length; i++) {
        ChunkCodec.encode(
            chunks.get(i), packs ? ChunkCodec.Form.PACKED : ChunkCodec.Form.PLAIN, encoded, lease);
        ends[i] = encoded.position();
      }
      Extent extent = allocate(encoded.flip().remaining());
      try {
        extent.segment.file.write(extent.position, encoded);
      } catch (RuntimeException failure) {
        extent.release();
        throw failure;
      }
      writtenBytes.addAndGet(extent.length);
      return extent.split(ends, lengths);
    }
  }

  private Extent allocate(int length) {
    long segmentBytes = Math.clamp(writtenBytes() / 4, minSegmentBytes, MAX_SEGMENT_BYTES);
    lock.lock();
    try {
      // A segment whose count has reached zero is deleted, and must not come back.
      if (current == null
          || current.end >= segmentBytes
          || current.references.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
        current = new Segment(files.create());
      }
      current.end += length;
      return new Extent(current, current.end - length, length, length);
    } finally {
      lock.unlock();
    }
  }

  private static final class Segment {
    final SpoolFiles.SpoolFile file;
    final AtomicInteger references = new AtomicInteger(1);
    long end;

    Segment(SpoolFiles.SpoolFile file) {
      this.file = file;
    }
  }

  /// Where one chunk lies. Each reference keeps its segment on disk.
  public final class Extent {
    private final Segment segment;
    private final long position;
    private final int length;
    private final int plainLength;

    private Extent(Segment segment, long position, int length, int plainLength) {
      this.plainLength = plainLength;
      this.segment = segment;
      this.position = position;
      this.length = length;
    }

    /// The chunk's encoded bytes, had it not been packed.
    public int length() {
      return plainLength;
    }

    public SealedChunk read() {
      return decoded(bytes -> SealedChunk.decode(bytes, account));
    }

    public Chunk read(Allocator allocator) {
      return decoded(bytes -> ChunkCodec.decode(bytes, allocator));
    }

    /// Its reference becomes one for each part.
    private List<Extent> split(int[] ends, int[] lengths) {
      segment.references.addAndGet(lengths.length - 1);
      List<Extent> parts = new ArrayList<>();
      for (int i = 0, start = 0; i < ends.length; start = ends[i++]) {
        parts.add(new Extent(segment, position + start, ends[i] - start, lengths[i]));
      }
      return parts;
    }

    private <T> T decoded(Function<ByteBuffer, T> decoder) {
      try (Lease lease = account.newLease()) {
        ByteBuffer bytes = ByteBuffer.wrap(lease.bytes(length), 0, length);
        segment.file.read(position, bytes);
        return decoder.apply(bytes.flip());
      }
    }

    public Extent retain() {
      segment.references.incrementAndGet();
      return this;
    }

    public void release() {
      if (segment.references.decrementAndGet() == 0) {
        segment.file.delete();
      }
    }
  }
}
