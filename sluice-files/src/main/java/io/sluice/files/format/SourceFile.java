package io.sluice.files.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.FileVersion;
import java.util.List;

/// A file that a statement has found. It may lie on a server, where each read is a round trip.
public interface SourceFile {
  FileVersion version();

  InputFile open();

  /// Tells the file from a copy of the same version, as far as that can be done.
  default String identity() {
    return version().tag();
  }

  /// A path or a URL.
  default String path() {
    return version().path();
  }

  default long size() {
    return version().size();
  }

  /// What a plan keeps of the files.
  static List<FileVersion> versions(List<SourceFile> files) {
    return files.stream().map(SourceFile::version).toList();
  }

  static SluiceException changed(String path) {
    return new SluiceException(SqlState.IO_ERROR, "file \"" + path + "\" changed while it was read")
        .hint("Run the statement again once the file is whole.");
  }
}
