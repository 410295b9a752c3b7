package io.sluice.files.format;

import io.sluice.exec.spi.MorselSource;

/// A scan whose morsels each lie in one file.
public interface FileScan extends MorselSource {
  SourceFile fileOf(int morsel);
}
