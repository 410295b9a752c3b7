package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.engine.Result;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// Writes messages to a client. They wait in a buffer until it is full or flushed, and a full
/// socket then holds up this connection's thread alone.
final class Replies {
  interface ValueWriter {
    void write(Vector values, int row, ByteBuilder out);
  }

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private static final int FLUSH_BYTES = 64 << 10;
  private static final int FIRST_BYTES = 1 << 10;

  private final Line line;
  private final Duration stallTime;
  private ByteBuilder out = new ByteBuilder(Allocator.HEAP, FIRST_BYTES);

  /// Where the last whole message ends.
  private int start;

  Replies(Line line, Duration stallTime) {
    this.line = line;
    this.stallTime = stallTime;
  }

  static void appendShort(ByteBuilder out, int value) {
    out.appendWord(Short.reverseBytes((short) value), Short.BYTES);
  }

  static void appendInt(ByteBuilder out, int value) {
    out.appendWord(Integer.reverseBytes(value), Integer.BYTES);
  }

  /// A value after its length, which is -1 for NULL.
  static void appendValue(ByteBuilder out, Vector values, int row, ValueWriter writer) {
    appendInt(out, -1);
    if (!values.isNull(row)) {
      int start = out.length();
      writer.write(values, row, out);
      INTS.set(out.bytes(), start - Integer.BYTES, out.length() - start);
    }
  }

  /// Writes a row's values after their number.
  static void appendRow(ByteBuilder out, Vector[] columns, int row, ValueWriter[] writers) {
    appendShort(out, writers.length);
    for (int column = 0; column < writers.length; column++) {
      appendValue(out, columns[column], row, writers[column]);
    }
  }

  /// Fills in the length of the message from `start` to the end.
  static void endMessage(ByteBuilder out, int start) {
    INTS.set(out.bytes(), start + 1, out.length() - start - 1);
  }

  /// Starts a message, in place of any that was left unfinished.

  Replies begin(char type) {
    out.setLength(start);
    out.append(type);
    return integer(0);
  }

  /// The bytes to which the message's body is added.
  ByteBuilder body() {
    return out;
  }

  Replies character(int value) {
    out.append(value);
    return this;
  }

  Replies count(int value) {
    appendShort(out, value);
    return this;
  }

  Replies integer(int value) {
    appendInt(out, value);
    return this;
  }

  /// A zero character would end the string early, and let the rest pass for other fields.
  Replies string(String value) {
    out.append(value.replace('\0', '\uFFFD'));
    return character(0);
  }

  Replies bytes(byte[] value) {
    out.append(value, 0, value.length);
    return this;
  }

  void end() {
    endMessage(out, start);
    start = out.length();
    if (start >= FLUSH_BYTES) {
      flush();
    }
  }

  /// Adds whole messages.
  void append(byte[] messages, int from, int to) {
    out.setLength(start);
    for (int next = from; next < to; next += FLUSH_BYTES) {
      out.append(messages, next, Math.min(next + FLUSH_BYTES, to));
      start = out.length();
      if (start >= FLUSH_BYTES) {
        flush();
      }
    }
  }

  void empty(char type) {
    begin(type).end();
  }

  void complete(String commandTag) {
    begin('C').string(commandTag).end();
  }

  void notice(Result.Warning warning) {
    String code = warning.level() == Result.Level.NOTICE ? "00000" : "01000";
    report('N', warning.level().name(), code, warning.message()).character(0).end();
  }

  /// @param position of a character in the client's text, counted from 1, or 0
  void error(String severity, SluiceException.Report error, int position) {
    report('E', severity, error.state().code(), error.message())
        .field('D', error.detail())
        .field('H', error.hint())
        .field('P', position > 0 ? Integer.toString(position) : null)
        .field('W', error.context())
        .character(0)
        .end();
  }

  void flush() {
    if (start == 0) {
      return;
    }
    boolean isLoggingIn = line.isLimited();
    if (!isLoggingIn) {
      line.limit(stallTime, Farewells.IDLE_IN_TRANSACTION);
    }
    line.write(out.bytes(), start);
    if (!isLoggingIn) {
      line.liftLimit();
    }
    start = 0;
    out = out.bytes().length > 4 * FLUSH_BYTES ? new ByteBuilder(Allocator.HEAP, FIRST_BYTES) : out;
    out.setLength(0);
  }

  private Replies report(char type, String severity, String code, String message) {
    return begin(type)
        .field('S', severity)
        .field('V', severity)
        .field('C', code)
        .field('M', message);
  }

  private Replies field(char code, @Nullable String value) {
    return value == null ? this : character(code).string(value);
  }
}
