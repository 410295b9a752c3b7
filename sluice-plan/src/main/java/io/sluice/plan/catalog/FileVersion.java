package io.sluice.plan.catalog;

import org.jspecify.annotations.Nullable;

/// A file as it was when a statement was bound. Reading any other version of it is an error.
///
/// @param path a path, or a URL without its secrets
/// @param tag differs once the file is changed or replaced
/// @param access null for a file on a disk
public record FileVersion(String path, long size, String tag, @Nullable FileAccess access) {
  public FileVersion(String path, long size, String tag) {
    this(path, size, tag, null);
  }
}
