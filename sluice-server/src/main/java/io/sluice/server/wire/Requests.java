package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// Cuts what a client sends into messages. A frame that cannot be taken ends the connection, since
/// the start of the next is then unknown.
final class Requests {
  private static final String LARGE_TYPES = "QPBd";
  private static final String SMALL_TYPES = "EDCSHXcfpF";

  private final Line line;
  private final Allowance allowance;
  private final Limits limits;
  private final BooleanSupplier isInTransaction;
  private @Nullable Message ahead;
  private int currentBytes;

  Requests(Line line, Allowance allowance, Limits limits, BooleanSupplier isInTransaction) {
    this.line = line;
    this.allowance = allowance;
    this.limits = limits;
    this.isInTransaction = isInTransaction;
  }

  /// Reads a frame's length, which counts itself, and gives that of its body.
  static int bodyLength(byte[] header, int maxBytes) {
    int length = ByteBuffer.wrap(header).getInt(header.length - Integer.BYTES);
    if (length < Integer.BYTES || length - Integer.BYTES > maxBytes) {
      throw new Hangup(
          Message.violation(
              "invalid message length: %s, where the limit is %d bytes"
                  .formatted(Integer.toUnsignedString(length), maxBytes)));
    }
    return length - Integer.BYTES;
  }

  /// The message before it is no longer counted as held.
  Message next() {
    allowance.give(currentBytes);
    currentBytes = 0;
    Message message = peek();
    ahead = null;
    currentBytes = message.length();
    return message;
  }

  Message peek() {
    if (ahead == null) {
      boolean isBusy = isInTransaction.getAsBoolean();
      line.limit(
          isBusy ? limits.stallTime() : limits.idleTime(),
          isBusy ? Farewells.IDLE_IN_TRANSACTION : Farewells.IDLE);
      ahead = read();
      line.liftLimit();
    }
    return ahead;
  }

  private Message read() {
    byte[] header = line.read(1 + Integer.BYTES);
    char type = (char) (header[0] & 0xFF);
    boolean isLarge = LARGE_TYPES.indexOf(type) >= 0;
    if (!isLarge && SMALL_TYPES.indexOf(type) < 0) {
      throw new Hangup(Message.violation("invalid frontend message type " + (int) type));
    }
    int length = bodyLength(header, isLarge ? Limits.MESSAGE_BYTES : Limits.SMALL_MESSAGE_BYTES);
    try {
      allowance.take(length);
    } catch (SluiceException refusal) {
      throw new Hangup(refusal);
    }
    return new Message(type, line.read(length));
  }
}
