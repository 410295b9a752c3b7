package io.sluice.cluster.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.node.MessageCodec;
import io.sluice.engine.node.MessageWriter;
import java.nio.ByteBuffer;
import java.util.List;

/// What travels on a connection once its handshake is over.
///
///     frame = length:int kind:byte number:long message
///
/// The number pairs an answer with its request. A heartbeat has no message.
final class Frames {
  enum Kind {
    HEARTBEAT,
    NOTICE,
    REQUEST,
    ANSWER,
    FAILURE
  }

  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final int HEADER_BYTES = 1 + Long.BYTES;

  private final MessageCodec codec;
  private final int maxMessageBytes;

  Frames(MessageCodec codec, Limits limits) {
    this.codec = codec;
    maxMessageBytes = limits.maxMessageBytes();
  }

  static ByteBuf heartbeat() {
    return start(Kind.HEARTBEAT, 0, 0);
  }

  /// These three take a frame without its length, as [#newDecoder] gives it.
  static Kind kind(ByteBuf frame) {
    int kind = frame.readableBytes() < HEADER_BYTES ? -1 : frame.getByte(frame.readerIndex());
    if (kind < 0 || kind >= KINDS.size()) {
      throw new CorruptedFrameException("a frame is of no known kind");
    }
    return KINDS.get(kind);
  }

  static long number(ByteBuf frame) {
    return frame.getLong(frame.readerIndex() + 1);
  }

  /// It shares the frame's array.
  static ByteBuffer message(ByteBuf frame) {
    return ByteBuffer.wrap(
        frame.array(),
        frame.arrayOffset() + frame.readerIndex() + HEADER_BYTES,
        frame.readableBytes() - HEADER_BYTES);
  }

  ByteBuf encode(Kind kind, long number, Object message) {
    MessageWriter writer = codec.writer(message);
    int size = writer.size();
    if (size > maxMessageBytes) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a message between nodes would have %d bytes, and the limit is %d"
              .formatted(size, maxMessageBytes));
    }
    ByteBuf frame = start(kind, number, size);
    try {
      writer.writeTo(frame.nioBuffer(frame.writerIndex(), size));
      return frame.writerIndex(frame.writerIndex() + size);
    } catch (RuntimeException | Error failure) {
      frame.release();
      throw failure;
    }
  }

  Object decode(ByteBuffer message, MemoryAccount memory) {
    return codec.decode(message, memory);
  }

  /// Cuts bytes into frames. It refuses a length as soon as it has read it, and holds no more than
  /// what has arrived.
  ChannelHandler newDecoder() {
    LengthFieldBasedFrameDecoder decoder =
        new LengthFieldBasedFrameDecoder(
            Integer.BYTES + HEADER_BYTES + maxMessageBytes, 0, Integer.BYTES, 0, Integer.BYTES) {
          @Override
          protected ByteBuf extractFrame(
              ChannelHandlerContext context, ByteBuf bytes, int index, int length) {
            return copy(bytes, index, length);
          }
        };
    decoder.setCumulator(ByteToMessageDecoder.COMPOSITE_CUMULATOR);
    return decoder;
  }

  /// Takes a frame from [#encode] to the same process.
  static ByteBuf loopBack(ByteBuf sent) {
    try {
      return copy(sent, sent.readerIndex() + Integer.BYTES, sent.readableBytes() - Integer.BYTES);
    } finally {
      sent.release();
    }
  }

  private static ByteBuf copy(ByteBuf bytes, int index, int length) {
    return ByteBufAllocator.DEFAULT.heapBuffer(length).writeBytes(bytes, index, length);
  }

  private static ByteBuf start(Kind kind, long number, int messageBytes) {
    return ByteBufAllocator.DEFAULT
        .directBuffer(Integer.BYTES + HEADER_BYTES + messageBytes)
        .writeInt(HEADER_BYTES + messageBytes)
        .writeByte(kind.ordinal())
        .writeLong(number);
  }
}
