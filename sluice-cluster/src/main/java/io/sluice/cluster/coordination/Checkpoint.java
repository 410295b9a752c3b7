package io.sluice.cluster.coordination;

import io.sluice.engine.directory.Contents;
import io.sluice.engine.directory.Decoder;
import io.sluice.engine.directory.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;

/// The value of [Znodes#CATALOG]: which children of [Znodes#CHECKPOINTS] hold the catalog as it was
/// before an entry of the log.
///
/// @param name random, so that two attempts never share a chunk
record Checkpoint(String name, int chunkCount, long bytes, long firstEntry) {
  /// Nothing refers to the chunks until the result is stored.
  ///
  /// @param guard adds the conditions under which a step may run
  static Checkpoint write(
      ZooKeeperSession session, Contents contents, long firstEntry, UnaryOperator<List<Op>> guard)
      throws KeeperException {
    String name = UUID.randomUUID().toString();
    List<Integer> sizes = new ArrayList<>();
    Chunks.split(
        contents.records(),
        (chunk, _) -> {
          try {
            var _ =
                session.retry(
                    zooKeeper ->
                        zooKeeper.multi(
                            guard.apply(
                                List.of(session.create(pathOf(name, sizes.size()), chunk)))));
          } catch (KeeperException.NodeExistsException _) {
            // An attempt whose answer was lost has made it.
          }
          sizes.add(chunk.length);
        });
    return new Checkpoint(
        name, sizes.size(), sizes.stream().mapToLong(size -> size).sum(), firstEntry);
  }

  static Checkpoint decode(byte[] value) {
    Decoder in = new Decoder(value);
    return new Checkpoint(in.text(), in.integer(), in.number(), in.number());
  }

  byte[] encode() {
    return new Encoder().text(name).number(chunkCount).number(bytes).number(firstEntry).toBytes();
  }

  List<String> paths() {
    return IntStream.range(0, chunkCount).mapToObj(chunk -> pathOf(name, chunk)).toList();
  }

  private static String pathOf(String name, int chunk) {
    return Znodes.CHECKPOINTS + "/" + name + "." + chunk;
  }
}
