package io.sluice.exec.skew;

import io.sluice.data.vector.FrequentKeys.Count;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// What became of one node's rows of a join's input.
///
/// @param sentRows for each node, itself included
/// @param nullRows those with a NULL key that stayed or were dropped
/// @param asideRows those that it still has, since it suspects their keys of being hot
public record Tally(List<Long> sentRows, long nullRows, List<Count> asideRows) {
  /// Without those that were dropped.
  public long rowCount() {
    return sentRows.stream().mapToLong(Long::longValue).sum()
        + asideRows.stream().mapToLong(Count::count).sum();
  }

  public byte[] encode() {
    ByteBuffer bytes =
        ByteBuffer.allocate(Long.BYTES * (sentRows.size() + 1 + 2 * asideRows.size()));
    sentRows.forEach(bytes::putLong);
    bytes.putLong(nullRows);
    asideRows.forEach(key -> bytes.putLong(key.hash()).putLong(key.count()));
    return bytes.array();
  }

  public static Tally decode(byte[] encoded, int nodeCount) {
    ByteBuffer bytes = ByteBuffer.wrap(encoded);
    List<Long> sentRows = Stream.generate(bytes::getLong).limit(nodeCount).toList();
    long nullRows = bytes.getLong();
    List<Count> asideRows = new ArrayList<>();
    while (bytes.hasRemaining()) {
      asideRows.add(new Count(bytes.getLong(), bytes.getLong()));
    }
    return new Tally(sentRows, nullRows, asideRows);
  }
}
