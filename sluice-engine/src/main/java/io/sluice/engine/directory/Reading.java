package io.sluice.engine.directory;

import org.jspecify.annotations.Nullable;

/// What had been committed in a directory at one moment, whoever may be writing it. Its files stay
/// until it is closed.
record Reading(Contents contents, Mark mark, LockFile.Hold pin) implements AutoCloseable {
  /// @param earlier saves reading again what has not changed, and is returned if nothing has
  static Reading latest(Layout layout, LockFile locks, @Nullable Reading earlier) {
    try (LockFile.Hold _ = locks.holdAll();
        ManifestReader reader = new ManifestReader(layout.manifest())) {
      Mark mark = reader.latestMark(locks::isPending);
      Contents contents;
      if (earlier == null || !earlier.mark.checkpoint().equals(mark.checkpoint())) {
        contents = Contents.read(reader, mark);
      } else if (mark.end() > earlier.mark.end()) {
        contents = earlier.contents.readOn(reader, mark, earlier.mark.end());
      } else {
        return earlier;
      }
      return new Reading(contents, mark, locks.pin(contents.commitCount()));
    }
  }

  @Override
  public void close() {
    pin.close();
  }
}
