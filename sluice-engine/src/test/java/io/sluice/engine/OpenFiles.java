package io.sluice.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// Finds temporary files, which have no name while they are open on systems that allow that.
final class OpenFiles {
  private OpenFiles() {}

  static List<Path> in(Path folder) throws IOException {
    Path descriptors = Path.of("/proc/self/fd");
    try (Stream<Path> files = Files.list(Files.isDirectory(descriptors) ? descriptors : folder)) {
      return files.map(OpenFiles::target).filter(file -> file.startsWith(folder)).toList();
    }
  }

  private static Path target(Path link) {
    try {
      return Files.readSymbolicLink(link);
    } catch (IOException _) {
      return link;
    }
  }
}
