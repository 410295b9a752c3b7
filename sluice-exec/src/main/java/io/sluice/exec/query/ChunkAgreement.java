package io.sluice.exec.query;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.chunk.ChunkCodec;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.window.OtherNodes;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// An [Agreement] in which each node's finding is a few small chunks.
final class ChunkAgreement implements OtherNodes {
  private final Agreement agreement;
  private final int place;

  ChunkAgreement(QueryGraph graph, Plan operator, String subject) {
    agreement = new Agreement(graph, operator, subject);
    place = graph.nodes(Site.ALL_NODES).indexOf(graph.services.node());
  }

  Gate reached() {
    return agreement.reached();
  }

  @Override
  public int ownPlace() {
    return place;
  }

  @Override
  public void tell(List<Chunk> own) {
    ByteBuffer out =
        ByteBuffer.allocate(
            own.stream().mapToInt(chunk -> Integer.BYTES + ChunkCodec.encodedBytes(chunk)).sum());
    for (Chunk chunk : own) {
      ByteBuffer encoded = ChunkCodec.encode(chunk, Allocator.HEAP);
      out.putInt(encoded.remaining()).put(encoded);
    }
    agreement.contribute(out.array());
  }

  @Override
  public List<List<Chunk>> told() {
    return agreement.findings().stream().map(ChunkAgreement::decode).toList();
  }

  private static List<Chunk> decode(byte[] finding) {
    List<Chunk> chunks = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(finding); in.hasRemaining(); ) {
      int length = in.getInt();
      chunks.add(ChunkCodec.decode(in.slice(in.position(), length), Allocator.HEAP));
      in.position(in.position() + length);
    }
    return chunks;
  }
}
