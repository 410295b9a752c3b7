package io.sluice.storage.segment;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.storage.memory.BlockSpace;
import io.sluice.storage.memory.NativePool;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// A small segment that the log carries. Readers get a native copy, since blocks on the heap would
/// slow the compiled code of every scan.
public final class ImageBytes implements SegmentBytes {
  private final long id;
  private final byte[] image;
  private final NativePool pool;
  private @Nullable BlockSpace copy;

  public ImageBytes(long id, byte[] image, NativePool pool) {
    this.id = id;
    this.image = image;
    this.pool = pool;
    pool.charge(image.length);
  }

  public static SluiceException damaged(long id, String symptom) {
    return new SluiceException(
        SqlState.DATA_CORRUPTED,
        "segment %016x of the database's log is damaged: %s".formatted(id, symptom));
  }

  @Override
  public MemorySegment open() {
    copy = new BlockSpace(pool, 0);
    MemorySegment bytes = copy.allocate(image.length);
    MemorySegment.copy(image, 0, bytes, ValueLayout.JAVA_BYTE, 0, image.length);
    return bytes;
  }

  @Override
  public void close() {
    if (copy != null) {
      copy.free();
      copy = null;
    }
  }

  @Override
  public void delete() {
    pool.refund(image.length);
  }

  @Override
  public OptionalInt checksum() {
    return OptionalInt.empty();
  }

  @Override
  public SluiceException damaged(String symptom) {
    return damaged(id, symptom);
  }

  @Override
  public long copiedBytes() {
    return image.length;
  }
}
