package io.sluice.storage;

import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import io.sluice.storage.format.EncodedSegment;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/// Writes one task's segment files. Each is synced while the task fills the next.
final class SegmentFileWriter {
  private final SegmentFolder folder;
  private @Nullable CompletableFuture<?> pendingSync;
  private boolean hasNewNames;

  SegmentFileWriter(SegmentFolder folder) {
    this.folder = folder;
  }

  /// If it fails, the caller retires the id.
  ///
  /// @param isLast whether the task has nothing else to do during the sync
  void write(long id, EncodedSegment segment, ByteBuffer buffer, boolean isLast) {
    hasNewNames = true;
    Disk.File file = folder.disk().create(folder.pathOf(id));
    try {
      segment.writeTo(file::write, buffer);
      awaitSync();
      Executor syncer =
          isLast ? Runnable::run : Thread.ofPlatform().name("sluice-sync").daemon()::start;
      pendingSync =
          CompletableFuture.runAsync(
              () -> {
                try (file) {
                  file.sync();
                }
              },
              syncer);
    } catch (RuntimeException | Error failure) {
      try (file) {
        throw failure;
      }
    }
  }

  /// Makes all files and their names durable.
  void finish() {
    awaitSync();
    if (hasNewNames) {
      folder.sync();
      hasNewNames = false;
    }
  }

  /// Waits until no file is open, whatever became of it.
  void abandon() {
    if (pendingSync != null) {
      pendingSync.exceptionally(_ -> null).join();
    }
  }

  private void awaitSync() {
    try {
      if (pendingSync != null) {
        pendingSync.join();
      }
    } catch (CompletionException wrapped) {
      throw wrapped.getCause() instanceof RuntimeException failure ? failure : wrapped;
    }
  }
}
