package io.sluice.files;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.Urls;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/// Finds the files that a path or a glob names.
final class FilePatterns {

  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final Pattern SEPARATOR = Pattern.compile("/|" + Pattern.quote(File.separator));

  private FilePatterns() {}

  /// At least one file, in sorted order. A file's exact name wins over its meaning as a glob.
  static List<String> expand(String pattern) {
    try {
      if (!WILDCARD.matcher(pattern).find() || new File(pattern).exists()) {
        requireRegularFile(pattern);
        return List.of(pattern);
      }
      String folder = fixedFolder(pattern);
      Set<String> found = new TreeSet<>();
      collect(
          folder.isEmpty() ? Path.of("") : toPath(folder),
          SEPARATOR.splitAsStream(pattern.substring(folder.length())).toList(),
          found);
      if (found.isEmpty()) {
        throw new SluiceException(SqlState.UNDEFINED_FILE, "no file matches \"" + pattern + "\"");
      }
      return List.copyOf(found);
    } catch (IOException failure) {
      throw FileErrors.reading(pattern, failure);
    } catch (DirectoryIteratorException failure) {
      throw FileErrors.reading(pattern, requireNonNull(failure.getCause()));
    } catch (PatternSyntaxException failure) {
      throw invalid(pattern, failure.getDescription()).causedBy(failure);
    }
  }

  /// The start of a pattern, through the last separator before its first wildcard.
  private static String fixedFolder(String pattern) {
    String fixed = WILDCARD.splitAsStream(pattern).findFirst().orElse("");
    return fixed.substring(
        0, Math.max(fixed.lastIndexOf('/'), fixed.lastIndexOf(File.separatorChar)) + 1);
  }

  static Path toPath(String path) {
    if (Urls.isUrl(path)) {
      throw SluiceException.unsupported("writing to a URL")
          .hint("Write a local file, and upload it.");
    }
    if (path.isEmpty()) {
      throw invalid(path, "it is empty");
    }
    try {
      return Path.of(path);
    } catch (InvalidPathException failure) {
      throw invalid(path, failure.getReason()).causedBy(failure);
    }
  }

  private static void requireRegularFile(String path) throws IOException {
    BasicFileAttributes file = Files.readAttributes(toPath(path), BasicFileAttributes.class);
    if (file.isDirectory()) {
      throw new SluiceException(SqlState.WRONG_OBJECT_TYPE, "\"" + path + "\" is a directory")
          .hint("Name its files with a pattern, such as '" + Path.of(path) + "/**/*.parquet'.");
    }
    if (!file.isRegularFile()) {
      throw SluiceException.unsupported("reading the pipe or device \"" + path + "\"");
    }
  }

  private static void collect(Path path, List<String> parts, Set<String> found) throws IOException {
    if (parts.isEmpty()) {
      if (Files.isRegularFile(path)) {
        found.add(path.toString());
      }
      return;
    }
    if (!Files.isDirectory(path)) {
      return;
    }
    String part = parts.getFirst();
    List<String> rest = parts.subList(1, parts.size());
    if (!WILDCARD.matcher(part).find()) {
      collect(path.resolve(part), rest, found);
    } else if (part.equals("**")) {
      collect(path, rest.isEmpty() ? List.of("*") : rest, found);
      for (Path child : children(path, "*")) {
        if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
          collect(child, parts, found);
        }
      }
    } else {
      for (Path child : children(path, part)) {
        collect(child, rest, found);
      }
    }
  }

  /// As in a shell, a wildcard skips hidden names. Unfinished output has such a name.
  private static List<Path> children(Path folder, String glob) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      for (Path entry : entries) {
        if (glob.startsWith(".") || !String.valueOf(entry.getFileName()).startsWith(".")) {
          children.add(entry);
        }
      }
    }
    return children;
  }

  private static SluiceException invalid(String path, String reason) {
    return new SluiceException(
        SqlState.INVALID_PARAMETER_VALUE, "invalid file name \"" + path + "\": " + reason);
  }
}
