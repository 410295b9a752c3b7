package io.sluice.exchange.link;

import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ExchangeReader;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exchange.chunk.ChunkCodec;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.task.Urgency;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/// Reads an exchange and sends its chunks to one receiver, as far as that one's credit goes.
public final class LinkSender extends LinkEnd {
  private final int epoch;
  private final Subscription subscription;
  private final ExchangeReader reader;
  private final Consumer<Frame.Forward> transport;
  private final AtomicLong creditBytes = new AtomicLong();
  private final AtomicLong sentBytes = new AtomicLong();
  private volatile boolean isDemanded;
  private volatile boolean isClosed;
  private long nextNumber;

  public LinkSender(
      Exchange exchange, Consumer<Frame.Forward> transport, Consumer<Throwable> onFailure) {
    super(onFailure);
    this.transport = transport;
    epoch = exchange.writer().epoch();
    subscription = exchange.subscribe(ScanMode.FORWARD);
    reader = subscription.newReader(this);
  }

  public long sentBytes() {
    return sentBytes.get();
  }

  public void accept(Frame.Backward frame) {
    if (frame.epoch() != epoch) {
      return;
    }
    switch (frame) {
      case Frame.Credit credit -> creditBytes.addAndGet(credit.bytes());
      case Frame.Demand _ -> isDemanded = true;
      case Frame.Cancel _ -> isClosed = true;
    }
    wake();
  }

  @Override
  public Urgency urgency() {
    return isDemanded ? Urgency.URGENT : Urgency.NONE;
  }

  @Override
  void step() {
    while (!isClosed) {
      Signal signal = creditBytes.get() > 0 ? reader.poll() : reader.pollWithoutChunk();
      if (signal == null) {
        return;
      }
      // A demand is for one frame. The receiver repeats it for as long as it starves.
      isDemanded = false;
      switch (signal) {
        case CHUNK -> send(reader.chunk());
        case BATCH_ADVANCED ->
            transport.accept(new Frame.Advance(epoch, nextNumber++, reader.producerBatch()));
        case END -> {
          isClosed = true;
          transport.accept(new Frame.Advance(epoch, nextNumber++, BatchIndex.END));
        }
      }
    }
    subscription.cancel();
  }

  private void send(SealedChunk chunk) {
    try {
      Frame.Data data = new Frame.Data(epoch, nextNumber++, reader.producerBatch(), chunk);
      creditBytes.addAndGet(-data.costBytes());
      sentBytes.addAndGet(ChunkCodec.encodedBytes(chunk.chunk()));
      transport.accept(data);
    } finally {
      reader.releaseChunk();
    }
  }
}
