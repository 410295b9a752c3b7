package io.sluice.storage.format;

import java.nio.ByteBuffer;
import java.util.List;

/// The bytes of a segment, which are good while its blocks are.
///
/// @param checksum covers the checksums of all sections
public record EncodedSegment(List<ByteBuffer> pieces, long size, int checksum) {
  /// Takes bytes that belong at an offset in the segment, and are good only during the call.
  public interface Output {
    void write(long offset, ByteBuffer bytes);
  }

  /// Joins the pieces in `buffer`, so that writes are few and large.
  public void writeTo(Output output, ByteBuffer buffer) {
    long offset = 0;
    buffer.clear();
    for (ByteBuffer piece : pieces) {
      for (int done = 0; done < piece.remaining(); ) {
        if (!buffer.hasRemaining()) {
          output.write(offset, buffer.flip());
          offset += buffer.clear().remaining();
        }
        int count = Math.min(buffer.remaining(), piece.remaining() - done);
        buffer.put(piece.slice(piece.position() + done, count));
        done += count;
      }
    }
    output.write(offset, buffer.flip());
  }

  public byte[] toArray() {
    ByteBuffer all = ByteBuffer.allocate(Math.toIntExact(size));
    pieces.forEach(piece -> all.put(piece.duplicate()));
    return all.array();
  }
}
