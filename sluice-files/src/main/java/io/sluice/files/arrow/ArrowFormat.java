package io.sluice.files.arrow;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.Format;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Arrow as a source and a sink. This class alone can be loaded without the library.
public final class ArrowFormat implements Format {
  private final MemoryAccount memory;

  public ArrowFormat(MemoryAccount memory) {
    this.memory = memory;
    try {
      Class.forName("org.apache.arrow.flatbuf.Message");
    } catch (ClassNotFoundException _) {
      throw SluiceException.unsupported("Arrow without its library")
          .hint("Add the dependency org.apache.arrow:arrow-format.");
    }
  }

  @Override
  public FileSet describe(
      String name,
      List<SourceFile> sources,
      FileOptions options,
      @Nullable List<ColumnDefinition> target) {
    options.rejectUnknown();
    Contents first = Contents.read(sources.getFirst());
    Format.requireWidth(name, first.definitions(), target);
    return new FileSet(
        name,
        FileFormat.ARROW,
        SourceFile.versions(sources),
        Map.of(),
        first.definitions(),
        first.rowCount() * sources.size());
  }

  @Override
  public FileScan scan(
      FileSet files, List<SourceFile> sources, List<Integer> ordinals, List<ColumnFilter> hints) {
    return new ArrowSource(files, sources, ordinals, memory);
  }

  @Override
  public Layout layout(String path, FileOptions options) {
    options.rejectUnknown();
    boolean isFile = path.toLowerCase(Locale.ROOT).matches(".*\\.(arrow|feather)");
    return (names, types) -> () -> new ArrowEncoder(names, types, isFile);
  }
}
