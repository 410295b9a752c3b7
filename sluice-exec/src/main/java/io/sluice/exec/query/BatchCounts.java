package io.sluice.exec.query;

import io.sluice.exchange.BatchIndex;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.pipeline.Outlet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/// The rows in each of one node's batches. From those of all nodes follows where each batch starts.
final class BatchCounts {
  private static final int ENCODED_BYTES = Integer.BYTES + 2 * Long.BYTES;

  /// Nodes may use the same index for rows without a promised order, and then take turns.
  private record Batch(BatchIndex index, int node, long rowCount) {}

  private final NavigableMap<BatchIndex, Long> rows = new ConcurrentSkipListMap<>();

  /// Counts the rows on their way into the outlet, where the lanes of all branches are in one
  /// order.
  Outlet before(Outlet outlet) {
    FanOut.Router counter =
        (batch, chunk, stages) -> {
          rows.merge(batch, (long) chunk.rowCount(), Long::sum);
          stages.getFirst().push(chunk);
        };
    return new FanOut(_ -> counter).add(outlet);
  }

  /// Once all rows have passed.
  byte[] encode() {
    ByteBuffer encoded = ByteBuffer.allocate(rows.size() * ENCODED_BYTES);
    rows.forEach(
        (batch, count) -> encoded.putInt(batch.lane()).putLong(batch.sequence()).putLong(count));
    return encoded.array();
  }

  /// The starts of one node's batches, in their order. Their new indexes are one lane without gaps.
  static List<NumberedScan.Start> starts(List<byte[]> ofNodes, int ownNode) {
    List<Batch> batches = new ArrayList<>();
    for (int node = 0; node < ofNodes.size(); node++) {
      for (ByteBuffer counts = ByteBuffer.wrap(ofNodes.get(node)); counts.hasRemaining(); ) {
        batches.add(
            new Batch(new BatchIndex(counts.getInt(), counts.getLong()), node, counts.getLong()));
      }
    }
    batches.sort(Comparator.comparing(Batch::index).thenComparingInt(Batch::node));
    List<NumberedScan.Start> own = new ArrayList<>();
    long nextNumber = 1;
    for (int rank = 0; rank < batches.size(); rank++) {
      Batch batch = batches.get(rank);
      if (batch.node() == ownNode) {
        own.add(new NumberedScan.Start(new BatchIndex(0, rank), nextNumber, batch.rowCount()));
      }
      nextNumber += batch.rowCount();
    }
    return own;
  }
}
