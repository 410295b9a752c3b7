package io.sluice.storage;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.memory.WorkPool;
import io.sluice.data.vector.ShardMap;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.disk.SegmentFolder;
import io.sluice.storage.memory.NativePool;
import io.sluice.storage.segment.FileBytes;
import io.sluice.storage.segment.HeldSegments;
import io.sluice.storage.segment.ImageBytes;
import io.sluice.storage.segment.Overflow;
import io.sluice.storage.segment.Segment;
import io.sluice.storage.segment.SegmentBytes;
import io.sluice.storage.segment.SegmentCache;
import io.sluice.storage.segment.SegmentSet;
import io.sluice.storage.segment.StoredSegment;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// The segments of one data node. What they take in memory is charged to an account. Thread-safe.
public final class SegmentStore implements AutoCloseable {
  private static final int SEQUENCE_BITS = 48;

  /// Tables in a directory need memory only while they are written.
  private static final long MAX_IDLE_BYTES_WITH_FOLDER = 32 << 20;

  private final int node;
  private final MemoryAccount memory;
  private final SegmentCache cache;
  private final @Nullable SegmentFolder folder;
  private final NativePool pool;
  private final Overflow overflow = new Overflow();
  private final SegmentSet segments;
  private final WorkPool.Keeper keeper = this::makeRoom;
  private volatile @Nullable Path lastTempDirectory;

  private long nextSequence;

  /// A store without a directory, and with a cache of its own.
  public SegmentStore(int node, MemoryAccount memory) {
    this(node, memory, new SegmentCache(memory), null);
  }

  /// @param folder null for a database in memory
  public SegmentStore(
      int node, MemoryAccount memory, SegmentCache cache, @Nullable SegmentFolder folder) {
    this.node = node;
    this.memory = memory;
    this.cache = cache;
    this.folder = folder;
    pool = new NativePool(memory);
    segments = new SegmentSet(this::shrinkPool);
    memory.work().addKeeper(keeper);
  }

  /// Reads every byte of a file or an image, and raises XX001 unless all are as they were written.
  public static void verify(SegmentInfo segment, SegmentFolder folder) {
    switch (segment.home()) {
      case SegmentInfo.InFile(int checksum) -> {
        SegmentBytes file = new FileBytes(folder, segment.id(), segment.bytes(), checksum);
        try {
          StoredSegment.verify(file.open(), file.checksum(), file::damaged);
        } finally {
          file.close();
        }
      }
      case SegmentInfo.Image(byte[] bytes) ->
          StoredSegment.verify(
              MemorySegment.ofArray(bytes),
              OptionalInt.empty(),
              symptom -> ImageBytes.damaged(segment.id(), symptom));
      case SegmentInfo.InProcess _ -> {}
    }
  }

  /// Takes in a file or an image without reading it, unless it has the id already.
  public void register(SegmentInfo segment) {
    continueAfter(segment.id());
    addCopy(segment);
  }

  /// The same for a segment whose id says nothing about those that this store may give out.
  public void addCopy(SegmentInfo segment) {
    if (!contains(segment.id())) {
      add(segment.id(), segment.bytes(), segment.home());
    }
  }

  public boolean contains(long id) {
    return segments.contains(id);
  }

  public List<Long> ids() {
    return segments.ids();
  }

  /// Makes its new ids differ from this one and all earlier ones, whichever node gave them out.
  public synchronized void continueAfter(long id) {
    nextSequence = Math.max(nextSequence, (id & (1L << SEQUENCE_BITS) - 1) + 1);
  }

  /// The node that gave the id out.
  public static int writerOf(long id) {
    return (int) (id >> SEQUENCE_BITS);
  }

  public synchronized long newId() {
    return (long) node << SEQUENCE_BITS | nextSequence++;
  }

  /// @param nodeNumber this node's in the map
  /// @param tempDirectory for segments that have no directory and no room in memory
  public TableWriter newWriter(
      TableDefinition table,
      ShardMap shards,
      int nodeNumber,
      QueryContext query,
      Path tempDirectory) {
    lastTempDirectory = tempDirectory;
    return new TableWriter(this, table, shards, nodeNumber, query, tempDirectory);
  }

  /// The rows that pass the filters, as chunks of the columns at `ordinals`. The source holds its
  /// segments until it is closed, even if they are dropped.
  public MorselSource scan(
      TableDefinition table,
      List<Morsel> morsels,
      List<Integer> ordinals,
      List<ColumnFilter> filters,
      QueryContext query) {
    HeldSegments held =
        hold(
            morsels.stream()
                .flatMap(morsel -> morsel.slices().stream())
                .map(Morsel.Slice::segmentId)
                .toList());
    return new MorselSource() {
      @Override
      public int open(TaskContext task) {
        return morsels.size();
      }

      @Override
      public Reader newReader(TaskContext task) {
        return new ScanReader(
            node, table, morsels, held, ordinals, filters, task, query.newLease());
      }

      @Override
      public void close() {
        held.close();
      }
    };
  }

  /// Reads the column of each segment that has no summary of it yet.
  public ColumnSummary summarize(TableDefinition table, List<Long> segmentIds, int ordinal) {
    try (HeldSegments held = hold(segmentIds);
        Lease lease = memory.newLease();
        Scratch scratch = new Scratch(memory)) {
      ColumnSummarizer summarizer =
          new ColumnSummarizer(table.columns().get(ordinal).type(), lease, scratch);
      ColumnSummary total = ColumnSummary.EMPTY;
      for (Segment segment : held.all()) {
        total = total.merge(segment.summary(ordinal, summarizer::summarize));
      }
      return total;
    }
  }

  public HeldSegments hold(Collection<Long> ids) {
    return segments.hold(ids);
  }

  /// Frees the segments' memory and retires their files, once no scan holds them. Ids that this
  /// store does not have are ignored.
  public void drop(List<Long> segmentIds) {
    segments.drop(segmentIds);
  }

  /// Gives memory back after the limit has been lowered, by moving segments to temporary files.
  public void fitLimit(Path tempDirectory) {
    cache.trim();
    moveOut(memory.work()::keepsTooMuch, true, tempDirectory);
  }

  /// Frees all memory, mappings and temporary files, also those of unfinished writers and open
  /// scans, which then fail.
  @Override
  public void close() {
    memory.work().removeKeeper(keeper);
    segments.close();
    overflow.close();
    pool.close();
  }

  MemoryAccount memory() {
    return memory;
  }

  NativePool pool() {
    return pool;
  }

  void shrinkPool() {
    pool.shrink(folder == null ? Long.MAX_VALUE : MAX_IDLE_BYTES_WITH_FOLDER);
  }

  Overflow overflow() {
    return overflow;
  }

  @Nullable SegmentFolder folder() {
    return folder;
  }

  void add(long id, Segment segment) {
    segments.add(id, segment);
  }

  void add(long id, SegmentBytes bytes) {
    add(id, new StoredSegment(bytes, cache));
  }

  void add(long id, long size, SegmentInfo.Home home) {
    add(
        id,
        switch (home) {
          case SegmentInfo.InFile(int checksum) ->
              new FileBytes(requireNonNull(folder), id, size, checksum);
          case SegmentInfo.Image(byte[] bytes) -> new ImageBytes(id, bytes, pool);
          case SegmentInfo.InProcess _ ->
              throw new IllegalArgumentException("the segment is not stored");
        });
  }

  /// Lets a query have the memory that tables hold, rather than fail.
  private void makeRoom(BooleanSupplier isShort) {
    Path directory = lastTempDirectory;
    if (directory != null) {
      try {
        moveOut(isShort, false, directory);
      } catch (SluiceException _) {
        // The query fails for want of memory instead.
      }
    }
  }

  /// The buffer is not charged, since there may be no room for it.
  private void moveOut(BooleanSupplier isWanted, boolean takesHeld, Path tempDirectory) {
    segments.moveOut(
        isWanted,
        takesHeld,
        encoded -> {
          ByteBuffer buffer =
              ByteBuffer.allocate((int) Math.min(encoded.size(), SegmentKeeper.WRITE_BYTES));
          return new StoredSegment(overflow.write(encoded, tempDirectory, buffer), cache);
        });
  }
}
