package io.sluice.cluster.coordination;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;

/// Cuts records of any size into pieces that ZooKeeper takes: it drops a connection that sends 1
/// MB. Each record is preceded by its length, and may begin and end anywhere in a chunk.
final class Chunks {
  static final int MAX_BYTES = 512 << 10;

  interface Sink {
    void accept(byte[] chunk, boolean isLast) throws KeeperException;
  }

  private Chunks() {}

  static void split(Stream<byte[]> records, Sink sink) throws KeeperException {
    ByteArrayOutputStream chunk = new ByteArrayOutputStream();
    for (Iterator<byte[]> each = records.iterator(); each.hasNext(); ) {
      byte[] record = each.next();
      for (byte[] part :
          List.of(ByteBuffer.allocate(Integer.BYTES).putInt(record.length).array(), record)) {
        for (int done = 0; done < part.length; ) {
          if (chunk.size() == MAX_BYTES) {
            sink.accept(chunk.toByteArray(), false);
            chunk.reset();
          }
          int count = Math.min(part.length - done, MAX_BYTES - chunk.size());
          chunk.write(part, done, count);
          done += count;
        }
      }
    }
    sink.accept(chunk.toByteArray(), true);
  }

  static void join(List<byte[]> chunks, Consumer<byte[]> records) {
    DataInputStream in =
        new DataInputStream(
            new SequenceInputStream(
                Collections.enumeration(chunks.stream().map(ByteArrayInputStream::new).toList())));
    try {
      for (long left = bytesOf(chunks); left > 0; ) {
        byte[] record = new byte[in.readInt()];
        in.readFully(record);
        records.accept(record);
        left -= Integer.BYTES + record.length;
      }
    } catch (IOException cut) {
      throw new SluiceException(
              SqlState.DATA_CORRUPTED, "the catalog in the coordination service is cut short")
          .causedBy(cut);
    }
  }

  static long bytesOf(List<byte[]> chunks) {
    return chunks.stream().mapToLong(chunk -> chunk.length).sum();
  }
}
