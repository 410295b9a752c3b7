package io.sluice.exchange.link;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ExchangeWriter;
import io.sluice.exchange.Minimums;
import io.sluice.exchange.task.Urgency;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/// Writes the frames of several senders into one exchange, whose frontier is the least of theirs.
public final class Inbox {
  private final Exchange exchange;
  private final ExchangeWriter writer;
  private final Minimums frontiers;
  private final long windowBytes;
  private final List<Receiver> receivers;

  /// @param transports the way back to each sender
  /// @param creditBytes what all senders together may have in flight
  public Inbox(
      Exchange exchange,
      List<Consumer<Frame.Backward>> transports,
      long creditBytes,
      Consumer<Throwable> onFailure) {
    this.exchange = exchange;
    writer = exchange.writer();
    frontiers = new Minimums(Collections.nCopies(transports.size(), BatchIndex.FIRST));
    windowBytes = Math.ceilDiv(creditBytes, transports.size());
    receivers =
        IntStream.range(0, transports.size())
            .mapToObj(sender -> new Receiver(sender, transports.get(sender), onFailure))
            .toList();
  }

  /// Grants the first credit, once the exchange has its consumers and the senders exist.
  public void open() {
    exchange.onDemandChange(this::wakeAll);
    wakeAll();
  }

  /// One sender's frames come one at a time.
  public void accept(int sender, Frame.Forward frame) {
    Receiver receiver = receivers.get(sender);
    if (frame.epoch() == writer.epoch()) {
      receiver.guarded(() -> receiver.accept(frame));
    }
  }

  private void wakeAll() {
    receivers.forEach(Receiver::wake);
  }

  private final class Receiver extends LinkEnd {
    private final int sender;
    private final Consumer<Frame.Backward> transport;
    private final AtomicLong owedBytes = new AtomicLong(windowBytes);
    private final AtomicBoolean hasDemanded = new AtomicBoolean();
    private volatile BatchIndex frontier = BatchIndex.FIRST;
    private long nextNumber;
    private boolean hasCancelled;

    Receiver(int sender, Consumer<Frame.Backward> transport, Consumer<Throwable> onFailure) {
      super(onFailure);
      this.sender = sender;
      this.transport = transport;
    }

    void accept(Frame.Forward frame) {
      if (frame.number() != nextNumber++) {
        throw new SluiceException(
            SqlState.CONNECTION_FAILURE, "a stream between nodes lost a frame");
      }
      hasDemanded.set(false);
      switch (frame) {
        case Frame.Data data -> {
          advance(data.batch());
          writer.writeAdmitted(data.batch(), data.chunk());
          owedBytes.addAndGet(data.costBytes());
        }
        case Frame.Advance advance -> advance(advance.frontier());
      }
      wake();
    }

    private void advance(BatchIndex senderFrontier) {
      if (frontier.isBefore(senderFrontier)) {
        frontier = senderFrontier;
        writer.advance(frontiers.raise(sender, senderFrontier));
        // Another sender may owe the frontier now.
        wakeAll();
      }
    }

    @Override
    public Urgency urgency() {
      return exchange.isStarved() && frontiers.owesFrontier(sender) ? Urgency.URGENT : Urgency.NONE;
    }

    @Override
    void step() {
      if (hasCancelled || frontier.equals(BatchIndex.END)) {
        return;
      }
      if (exchange.isAbandoned()) {
        hasCancelled = true;
        transport.accept(new Frame.Cancel(writer.epoch()));
        return;
      }
      if (2 * owedBytes.get() >= windowBytes && writer.admits(frontier, this)) {
        transport.accept(new Frame.Credit(writer.epoch(), owedBytes.getAndSet(0)));
      }
      if (urgency() == Urgency.URGENT && !hasDemanded.getAndSet(true)) {
        transport.accept(new Frame.Demand(writer.epoch()));
      }
    }
  }
}
