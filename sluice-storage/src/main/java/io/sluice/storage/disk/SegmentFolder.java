package io.sluice.storage.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The folder with the segment files of all the nodes in this JVM. Thread-safe.
public final class SegmentFolder {
  private static final String EXTENSION = ".segment";
  private static final Pattern NAME = Pattern.compile("([0-9a-f]{16})" + Pattern.quote(EXTENSION));

  private final Disk disk;
  private final Path path;
  private final LongConsumer retirer;

  /// @param retirer carries out [#retire]
  public SegmentFolder(Disk disk, Path path, LongConsumer retirer) {
    this.disk = disk;
    this.path = path;
    this.retirer = retirer;
  }

  /// An existing folder that no other process reads, whose files go as soon as they are retired.
  public static SegmentFolder unshared(Disk disk, Path path) {
    return new SegmentFolder(disk, path, id -> disk.delete(path.resolve(nameOf(id))));
  }

  public Disk disk() {
    return disk;
  }

  public Path path() {
    return path;
  }

  public Path pathOf(long id) {
    return path.resolve(nameOf(id));
  }

  /// Makes the names of the files created so far durable.
  public void sync() {
    disk.syncDirectory(path);
  }

  /// Gives up a file, finished or not, that this process no longer needs. It is deleted once no
  /// backup or reading process needs it either.
  public void retire(long id) {
    retirer.accept(id);
  }

  /// The ids of the files that are there now.
  public List<Long> list() {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .map(file -> NAME.matcher(file.getFileName().toString()))
          .filter(Matcher::matches)
          .map(name -> HexFormat.fromHexDigitsToLong(name.group(1)))
          .sorted()
          .toList();
    } catch (IOException failure) {
      throw Disk.unreadable(path, failure);
    }
  }

  /// The segment whose file an error names.
  public static OptionalLong namedIn(String message) {
    Matcher name = NAME.matcher(message);
    return name.find()
        ? OptionalLong.of(HexFormat.fromHexDigitsToLong(name.group(1)))
        : OptionalLong.empty();
  }

  private static String nameOf(long id) {
    return HexFormat.of().toHexDigits(id) + EXTENSION;
  }
}
