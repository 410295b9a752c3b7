package io.sluice.files.xlsx;

import io.sluice.data.error.SluiceException;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.Format;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Workbooks as a sink.
public record XlsxFormat(ZoneId zone) implements Format {
  private static final Pattern SHEET_NAME =
      Pattern.compile("(?!')[^\\p{Cntrl}\\\\/?*\\[\\]:]{1,31}(?<!')");

  @Override
  public FileSet describe(
      String name,
      List<SourceFile> sources,
      FileOptions options,
      @Nullable List<ColumnDefinition> target) {
    throw notReadable();
  }

  @Override
  public FileScan scan(
      FileSet files, List<SourceFile> sources, List<Integer> ordinals, List<ColumnFilter> hints) {
    throw notReadable();
  }

  @Override
  public Layout layout(String path, FileOptions options) {
    boolean hasHeader = options.flag("header", true);
    String sheet = Objects.requireNonNullElse(options.text("sheet"), "Sheet1");
    if (!SHEET_NAME.matcher(sheet).matches()) {
      throw FileOptions.invalid("sheet", "1 to 31 characters, without \\ / ? * [ ] or :");
    }
    options.rejectUnknown();
    return (names, types) ->
        () -> new XlsxEncoder(sheet, hasHeader ? names : List.of(), types, zone);
  }

  private static SluiceException notReadable() {
    return SluiceException.unsupported("reading a workbook").hint("Save the sheet as CSV.");
  }
}
