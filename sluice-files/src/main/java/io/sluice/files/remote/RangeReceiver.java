package io.sluice.files.remote;

import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.FileVersion;
import java.io.IOException;
import java.nio.ByteBuffer;

/// Fills a part of an array with a range of one version of a file. After a break it asks only for
/// what is missing.
final class RangeReceiver implements Receiver {
  private final FileVersion file;
  private final long start;
  private final ByteBuffer target;

  /// Where in the file the body's next byte lies.
  private long next;

  RangeReceiver(FileVersion file, long start, byte[] bytes, int offset, int length) {
    this.file = file;
    this.start = start;
    target = ByteBuffer.wrap(bytes, offset, length).slice();
  }

  @Override
  public String range() {
    // A try can break after its last byte, and a range cannot be empty.
    long last = start + target.limit() - 1;
    return Math.min(firstMissing(), last) + "-" + last;
  }

  @Override
  public void begin(Reply reply) throws IOException {
    if (reply.status() == Reply.RANGE_NOT_SATISFIABLE
        || !file.tag().isEmpty() && !reply.tag().equals(file.tag())
        || reply.fileSize().orElse(file.size()) != file.size()) {
      throw SourceFile.changed(file.path());
    }
    next = reply.start();
    if (next > firstMissing()) {
      throw new IOException("the server sent another range");
    }
  }

  /// A server may send more than it was asked for, even the whole file.
  @Override
  public boolean accept(ByteBuffer bytes) {
    int skipped = Math.clamp(firstMissing() - next, 0, bytes.remaining());
    int taken = Math.min(bytes.remaining() - skipped, target.remaining());
    target.put(bytes.slice(bytes.position() + skipped, taken));
    next += bytes.remaining();
    return next <= start + target.limit();
  }

  @Override
  public boolean wantsMore() {
    return target.hasRemaining();
  }

  @Override
  public long keptBytes() {
    return target.position();
  }

  private long firstMissing() {
    return start + target.position();
  }
}
