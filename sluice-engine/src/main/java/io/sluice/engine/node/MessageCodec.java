package io.sluice.engine.node;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import java.nio.ByteBuffer;
import java.util.List;

/// Encodes messages, and so plans, as bytes. Thread-safe.
///
/// Each value is a [MessageTag] and its content, and a stream's chunk follows all the values. Only
/// the records and enums of the [MessageSchema] are ever constructed, through their canonical
/// constructors. No class is looked up by name, and there is no Java serialization.
public final class MessageCodec {
  /// Far more than the deepest statement needs, and less than [DeepStack#BYTES] holds.
  static final int MAX_DEPTH = 50_000;

  private final MessageSchema schema;

  /// @param otherMessages records or sealed interfaces that it takes besides [Message]
  public MessageCodec(Class<?>... otherMessages) {
    schema = new MessageSchema(List.of(otherMessages));
  }

  /// Differs between builds that declare their messages differently.
  public int fingerprint() {
    return schema.fingerprint();
  }

  public MessageWriter writer(Object message) {
    return new MessageWriter(schema, message);
  }

  /// Returns a buffer that is ready to be read.
  public ByteBuffer encode(Object message) {
    MessageWriter writer = writer(message);
    ByteBuffer bytes = ByteBuffer.allocate(writer.size());
    writer.writeTo(bytes);
    return bytes.flip();
  }

  /// Raises 08P01 unless the bytes are one whole message. The caller owns any chunk in the result.
  ///
  /// @param bytes a buffer that has an array, of which the result keeps nothing
  public Object decode(ByteBuffer bytes, MemoryAccount memory) {
    return new MessageReader(schema, bytes, memory).readMessage();
  }

  static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new SluiceException(
          SqlState.STATEMENT_TOO_COMPLEX,
          "a message between nodes nests more than " + MAX_DEPTH + " levels deep");
    }
  }
}
