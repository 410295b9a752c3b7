package io.sluice.files.remote;

import static java.util.Objects.requireNonNull;

import io.sluice.exchange.spool.SpoolFiles.SpoolFile;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// Asks for a file's first byte, to learn its size and version. If the server sends the whole file
/// instead, that goes to a temporary one.
final class Probe implements Receiver {
  private final RemoteScope scope;
  private @Nullable SpoolFile copy;
  private boolean wantsAll;
  private boolean getsAll;
  private long size;
  private String tag = "";

  Probe(RemoteScope scope) {
    this.scope = scope;
  }

  /// Makes the next request one for the whole file.
  void takeAll() {
    wantsAll = true;
  }

  @Nullable SpoolFile copy() {
    return getsAll ? copy : null;
  }

  long size() {
    return size;
  }

  /// Empty if the server names no version, or no size.
  String tag() {
    return tag;
  }

  @Override
  public @Nullable String range() {
    return wantsAll ? null : "0-0";
  }

  @Override
  public void begin(Reply reply) throws IOException {
    getsAll = reply.status() == HttpURLConnection.HTTP_OK;
    if (wantsAll && !getsAll) {
      throw new IOException("the server sent only a part");
    }
    // Only an empty file has no first byte.
    size =
        reply.status() == HttpURLConnection.HTTP_PARTIAL
            ? reply.fileSize().orElse(Long.MAX_VALUE)
            : 0;
    tag = size == Long.MAX_VALUE ? "" : reply.tag();
    if (getsAll && copy == null) {
      copy = scope.tempFiles().create();
      scope.atEnd().accept(copy::delete);
    }
  }

  @Override
  public boolean accept(ByteBuffer bytes) {
    if (getsAll) {
      int count = bytes.remaining();
      requireNonNull(copy).write(size, bytes);
      size += count;
    }
    return true;
  }
}
