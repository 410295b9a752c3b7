package io.sluice.cluster.coordination;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.FileErrors;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;

/// A file of one line that is written once, durably.
public final class KeptLine {
  private KeptLine() {}

  public static String readOrWrite(Path file, Supplier<String> line) {
    Path directory = requireNonNull(file.toAbsolutePath().getParent());
    try {
      if (!Files.exists(file)) {
        Path draft = directory.resolve(file.getFileName() + ".new");
        Files.createDirectories(directory);
        Files.writeString(
            draft,
            line.get() + "\n",
            StandardOpenOption.CREATE,
            StandardOpenOption.TRUNCATE_EXISTING,
            StandardOpenOption.SYNC);
        Disk.REAL.rename(draft, file);
        Disk.REAL.syncDirectory(directory);
      }
      return Files.readString(file).strip();
    } catch (IOException failure) {
      throw FileErrors.coded("open", file.toString(), failure);
    }
  }
}
