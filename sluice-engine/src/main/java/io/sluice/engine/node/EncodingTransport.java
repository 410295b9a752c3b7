package io.sluice.engine.node;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.exchange.link.Frame;

/// Turns every message and answer into bytes and back on its way, as a network would.
public final class EncodingTransport implements Transport {
  private static final MessageCodec CODEC = new MessageCodec();

  private final Transport inner;
  private final MemoryAccount memory;

  public EncodingTransport(Transport inner, MemoryAccount memory) {
    this.inner = inner;
    this.memory = memory;
  }

  @Override
  public void tell(int node, Message.Notice notice) {
    Message.Notice received = roundTrip(notice);
    try {
      inner.tell(node, received);
    } finally {
      if (received instanceof Message.StreamFrame(_, _, Frame.Data data)) {
        data.chunk().release();
      }
    }
  }

  @Override
  public <R> R ask(int node, Message.Request<R> request) {
    try {
      return roundTrip(inner.ask(node, roundTrip(request)));
    } catch (SluiceException failure) {
      throw new SluiceException(roundTrip(failure.report()), failure);
    }
  }

  @SuppressWarnings("unchecked") // Decoding gives a value of the class that was encoded.
  private <T> T roundTrip(T value) {
    return (T) CODEC.decode(CODEC.encode(value), memory);
  }
}
