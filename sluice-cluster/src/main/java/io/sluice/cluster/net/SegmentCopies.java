package io.sluice.cluster.net;

import io.sluice.data.error.SluiceException;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.SegmentStore;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A member's segment files, which it lends to other members and fetches from them. Thread-safe.
///
/// The receiver pulls a few pieces at a time, so a copy goes at the pace of its disk, and no other
/// message waits behind more than those pieces.
public final class SegmentCopies {
  static final int PIECE_BYTES = 256 << 10;

  private static final int PIECES_IN_FLIGHT = 4;

  /// Answers with the piece at that offset of a file that should have `fileBytes`.
  record ReadPiece(long segment, long fileBytes, long offset) implements Call<byte[]> {}

  private final Endpoint endpoint;
  private final SegmentFolder folder;
  private final Disk disk;

  /// Has a folder for each fetch that runs, whose files get their final names once all are whole.
  private final Path incoming;

  private final AtomicLong fetchCount = new AtomicLong();

  /// Deletes what a crash has left of earlier fetches.
  public SegmentCopies(Endpoint endpoint, SegmentFolder folder) {
    this.endpoint = endpoint;
    this.folder = folder;
    disk = folder.disk();
    incoming = folder.path().resolve("incoming");
    if (Files.isDirectory(incoming)) {
      list(incoming).forEach(this::discard);
    } else {
      disk.createDirectory(incoming);
    }
    endpoint.serve(this::read);
  }

  /// Copies those of the segments that are files. When it returns they are verified, and durable
  /// under their final names. A failed transfer leaves none of them.
  public void fetch(int source, List<SegmentInfo> segments) {
    Collection<SegmentInfo> files =
        segments.stream()
            .filter(each -> each.home() instanceof SegmentInfo.InFile)
            .collect(
                Collectors.toMap(
                    SegmentInfo::id, each -> each, (first, _) -> first, LinkedHashMap::new))
            .values();
    if (files.isEmpty()) {
      return;
    }
    SegmentFolder staging =
        SegmentFolder.unshared(disk, incoming.resolve(Long.toString(fetchCount.incrementAndGet())));
    disk.createDirectory(staging.path());
    try {
      for (SegmentInfo segment : files) {
        download(endpoint, source, segment, staging);
      }
      files.forEach(each -> disk.rename(staging.pathOf(each.id()), folder.pathOf(each.id())));
      folder.sync();
    } finally {
      discard(staging.path());
    }
  }

  /// Copies one file straight into a folder, and verifies it. Its name is not synced, and a failure
  /// may leave a part of it.
  public static void download(
      Endpoint endpoint, int source, SegmentInfo segment, SegmentFolder into) {
    pull(endpoint, source, segment, into);
    verify(source, segment, into);
  }

  private static void pull(Endpoint endpoint, int source, SegmentInfo segment, SegmentFolder into) {
    Deque<Supplier<byte[]>> pieces = new ArrayDeque<>();
    try (Disk.File file = into.disk().create(into.pathOf(segment.id()))) {
      long asked = 0;
      for (long written = 0; written < segment.bytes(); written += PIECE_BYTES) {
        for (; asked < segment.bytes() && pieces.size() < PIECES_IN_FLIGHT; asked += PIECE_BYTES) {
          pieces.add(endpoint.request(source, new ReadPiece(segment.id(), segment.bytes(), asked)));
        }
        file.write(written, ByteBuffer.wrap(pieces.remove().get()));
      }
      file.sync();
    }
  }

  private static void verify(int source, SegmentInfo segment, SegmentFolder staging) {
    try {
      SegmentStore.verify(segment, staging);
    } catch (SluiceException failure) {
      throw failure.context("a copy from " + Peer.name(source));
    }
  }

  private byte[] read(ReadPiece piece) {
    Path path = folder.pathOf(piece.segment());
    try (SeekableByteChannel file = Files.newByteChannel(path)) {
      if (file.size() != piece.fileBytes()) {
        throw Disk.damaged(
            path, "it has %d bytes instead of %d".formatted(file.size(), piece.fileBytes()));
      }
      byte[] bytes = new byte[Math.clamp(piece.fileBytes() - piece.offset(), 0, PIECE_BYTES)];
      new DataInputStream(Channels.newInputStream(file.position(piece.offset()))).readFully(bytes);
      return bytes;
    } catch (IOException failure) {
      throw Disk.unreadable(path, failure);
    }
  }

  private void discard(Path staging) {
    list(staging).forEach(disk::delete);
    disk.delete(staging);
  }

  private static List<Path> list(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    } catch (IOException failure) {
      throw Disk.unreadable(directory, failure);
    }
  }
}
