package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Vector;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// Rows of a portal that are encoded before the client asks for them.
final class RowsAhead {
  private static final int MAX_BYTES = 2 << 20;

  private ByteBuilder messages = new ByteBuilder(Allocator.HEAP, 0);
  private int start;
  private int end;
  private int count;
  private @Nullable SluiceException failure;

  boolean isEmpty() {
    return count == 0 && failure == null;
  }

  boolean wantsMore(long maxRows) {
    return count < maxRows && end < MAX_BYTES && failure == null;
  }

  void add(Vector[] columns, int row, Replies.ValueWriter[] writers) {
    messages.setLength(end);
    messages.appendWord('D', 1 + Integer.BYTES);
    Replies.appendRow(messages, columns, row, writers);
    Replies.endMessage(messages, end);
    end = messages.length();
    count++;
  }

  /// Keeps an error until the client has asked for the rows before it, and for more.
  void endWith(SluiceException error) {
    failure = error;
  }

  /// Returns how many rows it has sent.
  int send(long maxRows, Replies replies) {
    int sent = (int) Math.min(count, maxRows);
    int stop = sent == count ? end : start;
    ByteBuffer bytes = ByteBuffer.wrap(messages.bytes());
    for (int row = 0; sent < count && row < sent; row++) {
      stop += 1 + bytes.getInt(stop + 1);
    }
    replies.append(messages.bytes(), start, stop);
    start = stop;
    count -= sent;
    if (count == 0) {
      start = 0;
      end = 0;
      messages = messages.length() > MAX_BYTES ? new ByteBuilder(Allocator.HEAP, 0) : messages;
    }
    if (failure != null && sent < maxRows) {
      throw failure;
    }
    return sent;
  }
}
