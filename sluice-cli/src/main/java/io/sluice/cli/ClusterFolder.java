package io.sluice.cli;

import io.sluice.cluster.net.ClusterSecret;
import io.sluice.cluster.process.ProcessFolder;
import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The directory of `sluice cluster`, with one inside it for each process.
final class ClusterFolder implements AutoCloseable {
  private static final String ROLE = "cluster";
  private static final String SECRET = "secret";
  private static final String ADDRESS = "address";
  private static final Pattern NODE = Pattern.compile("node-(\\d{1,9})");

  private final Path path;
  private final ProcessFolder folder;

  ClusterFolder(Path path) {
    this.path = path;
    folder = ProcessFolder.open(path, ROLE);
    Disk.REAL.delete(path.resolve(ADDRESS));
  }

  /// Those by which a command finds the cluster.
  static List<String> optionsOfRunning(Path path) {
    if (!ProcessFolder.isInUse(path, ROLE)) {
      throw new SluiceException(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "no cluster is running in \"%s\"".formatted(path));
    }
    return optionsIn(path);
  }

  /// Generates it at the first start.
  ClusterSecret secret() {
    if (Files.notExists(path.resolve(SECRET))) {
      writePrivately(SECRET, ClusterSecret.generate());
    }
    return ClusterSecret.of(ClusterArguments.read(path.resolve(SECRET)));
  }

  /// Notes where the coordination service listens, and returns the options that lead to it.
  List<String> publish(String coordination) {
    writePrivately(ADDRESS, coordination);
    return optionsIn(path);
  }

  Path coordination() {
    return folder.folder("coordination");
  }

  Path coordinator() {
    return path.resolve("coordinator");
  }

  /// The directories of the nodes that there are, oldest first, and of new ones up to the count.
  List<Path> nodes(int count) {
    TreeSet<Integer> numbers =
        ProcessFolder.entries(path).stream()
            .map(entry -> NODE.matcher(entry.getFileName().toString()))
            .filter(Matcher::matches)
            .map(name -> Integer.valueOf(name.group(1)))
            .collect(Collectors.toCollection(TreeSet::new));
    while (numbers.size() < count) {
      numbers.add(numbers.isEmpty() ? 1 : numbers.getLast() + 1);
    }
    return numbers.stream().map(number -> path.resolve("node-" + number)).toList();
  }

  @Override
  public void close() {
    folder.close();
  }

  private static List<String> optionsIn(Path path) {
    return List.of(
        "--coordination",
        ClusterArguments.read(path.resolve(ADDRESS)).strip(),
        "--secret-file",
        path.resolve(SECRET).toString());
  }

  private void writePrivately(String name, String line) {
    Path draft = path.resolve(name + ".new");
    Disk.REAL.delete(draft);
    try {
      Files.createFile(
          draft,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      Files.writeString(draft, line + "\n", StandardOpenOption.SYNC);
    } catch (IOException failure) {
      throw FileErrors.writing(draft.toString(), failure);
    }
    Disk.REAL.rename(draft, path.resolve(name));
    Disk.REAL.syncDirectory(path);
  }
}
