package io.sluice.data.error;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/// Gives the failures of the file system their SQLSTATEs.
public final class FileErrors {
  private FileErrors() {}

  public static SluiceException reading(String path, IOException failure) {
    return coded("read", path, failure);
  }

  public static SluiceException writing(String path, IOException failure) {
    return coded("write", path, failure);
  }

  /// @param verb what could not be done to the file
  public static SluiceException coded(String verb, String path, IOException failure) {
    String reason =
        switch (failure) {
          case NoSuchFileException _ -> "No such file or directory";
          case AccessDeniedException _ -> "Permission denied";
          case FileAlreadyExistsException _ -> "File exists";
          case DirectoryNotEmptyException _ -> "Directory not empty";
          case FileSystemException other when other.getReason() != null -> other.getReason();
          default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        };
    // Java reports most error numbers only by the system's words for them.
    SqlState state =
        switch (reason) {
          case "No such file or directory", "Not a directory" -> SqlState.UNDEFINED_FILE;
          case "Permission denied", "Read-only file system", "Operation not permitted" ->
              SqlState.INSUFFICIENT_PRIVILEGE;
          case "File exists", "Directory not empty" -> SqlState.DUPLICATE_FILE;
          case "No space left on device",
              "Disk quota exceeded",
              "There is not enough space on the disk" ->
              SqlState.DISK_FULL;
          default -> SqlState.IO_ERROR;
        };
    return new SluiceException(state, "could not %s \"%s\": %s".formatted(verb, path, reason))
        .causedBy(failure);
  }
}
