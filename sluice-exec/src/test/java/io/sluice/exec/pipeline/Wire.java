package io.sluice.exec.pipeline;

import io.sluice.data.memory.Allocator;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.chunk.ChunkCodec;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.link.Frame;
import io.sluice.exchange.link.Inbox;
import io.sluice.exchange.link.LinkSender;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/// A connection that several links share. Each direction is one queue, whose frames are delivered
/// one at a time, so a delivery that waited would hold up every stream.
final class Wire {
  private final Rig rig;
  private final Direction forward;
  private final Direction backward;

  /// `carrier` runs a direction's deliveries whenever its queue is no longer empty.
  Wire(Rig rig, Executor carrier) {
    this.rig = rig;
    forward = new Direction(carrier);
    backward = new Direction(carrier);
  }

  void send(Frame.Forward frame, Inbox inbox, int sender) {
    if (!(frame instanceof Frame.Data(int epoch, long number, BatchIndex batch, var sent))) {
      forward.add(() -> inbox.accept(sender, frame));
      return;
    }
    ByteBuffer encoded = ChunkCodec.encode(sent.chunk(), Allocator.HEAP);
    forward.add(
        () -> {
          SealedChunk chunk = SealedChunk.decode(encoded, rig.memory);
          inbox.accept(sender, new Frame.Data(epoch, number, batch, chunk));
          chunk.release();
        });
  }

  void sendBack(Frame.Backward frame, LinkSender sender) {
    backward.add(() -> sender.accept(frame));
  }

  private static final class Direction {
    private final Executor carrier;
    private final Deque<Runnable> deliveries = new ArrayDeque<>();
    private boolean isCarried;

    Direction(Executor carrier) {
      this.carrier = carrier;
    }

    void add(Runnable delivery) {
      synchronized (this) {
        deliveries.add(delivery);
        if (isCarried) {
          return;
        }
        isCarried = true;
      }
      carrier.execute(
          () -> {
            for (Runnable next = poll(); next != null; next = poll()) {
              next.run();
            }
          });
    }

    private synchronized Runnable poll() {
      isCarried = !deliveries.isEmpty();
      return deliveries.poll();
    }
  }
}
