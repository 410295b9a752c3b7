package io.sluice.cluster.coordination;

import io.sluice.engine.directory.Decoder;
import io.sluice.engine.directory.Encoder;
import java.nio.ByteBuffer;

/// The value of a child of [Znodes#LOG], which are numbered without gaps.
///
/// @param isLast whether it completes a write. The chunks of a write that has no last one are void.
record LogEntry(int epoch, boolean isLast, byte[] chunk) {
  static String pathOf(long number) {
    return Znodes.LOG + "/" + number;
  }

  static LogEntry decode(byte[] value) {
    Decoder in = new Decoder(value);
    return new LogEntry(in.integer(), in.flag(), in.bytes());
  }

  byte[] encode() {
    return new Encoder().number(epoch).flag(isLast).bytes(ByteBuffer.wrap(chunk)).toBytes();
  }
}
