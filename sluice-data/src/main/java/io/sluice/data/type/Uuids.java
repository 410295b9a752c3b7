package io.sluice.data.type;

import io.sluice.data.vector.TextVector;
import java.nio.ByteBuffer;
import java.util.UUID;

/// Converts between Java's UUIDs and the 16 bytes of a `uuid`.
public final class Uuids {
  public static final int BYTES = 16;

  private Uuids() {}

  public static ByteBuffer box(UUID uuid) {
    return ByteBuffer.allocate(BYTES)
        .putLong(0, uuid.getMostSignificantBits())
        .putLong(Long.BYTES, uuid.getLeastSignificantBits())
        .asReadOnlyBuffer();
  }

  public static UUID unbox(ByteBuffer boxed) {
    return new UUID(boxed.getLong(boxed.position()), boxed.getLong(boxed.position() + Long.BYTES));
  }

  public static UUID get(TextVector uuids, int row) {
    return unbox(ByteBuffer.wrap(uuids.bytes(), uuids.start(row), BYTES));
  }
}
