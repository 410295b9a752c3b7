package io.sluice.cluster.coordination;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.Decoder;
import io.sluice.engine.directory.Encoder;
import java.util.UUID;

/// What is fixed when a cluster is created.
///
/// @param id tells it from any other cluster, even one restored from its backup
public record Shape(UUID id, int shardCount, int replicaCount) {
  /// Of all that a cluster keeps in the coordination service.
  private static final int FORMAT = 1;

  static Shape decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    if (in.integer() != FORMAT) {
      throw new SluiceException(
          SqlState.FEATURE_NOT_SUPPORTED, "the cluster was created by another version of Sluice");
    }
    return new Shape(new UUID(in.number(), in.number()), in.integer(), in.integer());
  }

  byte[] encode() {
    return new Encoder()
        .number(FORMAT)
        .number(id.getMostSignificantBits())
        .number(id.getLeastSignificantBits())
        .number(shardCount)
        .number(replicaCount)
        .toBytes();
  }
}
