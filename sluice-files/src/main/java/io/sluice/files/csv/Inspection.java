package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.SqlType;
import io.sluice.files.format.ColumnNames;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.FileWindow;
import io.sluice.files.format.InputFile;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Settles how one statement reads its files, from its options and their first rows.
final class Inspection {
  private static final int DEFAULT_SAMPLE_ROWS = 20_480;
  private static final int MAX_SAMPLED_FILES = 16;

  private final String name;
  private final List<SourceFile> sources;
  private final FileOptions options;
  private final MemoryAccount memory;
  private final int skippedLines;
  private final long totalBytes;

  /// The first file that is not empty, which stands for all.
  private final SourceFile firstSource;

  Inspection(String name, List<SourceFile> sources, FileOptions options, MemoryAccount memory) {
    this.name = name;
    this.sources = sources;
    this.options = options;
    this.memory = memory;
    skippedLines = options.integer("skip", 0, 0, Integer.MAX_VALUE);
    totalBytes = sources.stream().mapToLong(SourceFile::size).sum();
    firstSource =
        sources.stream().filter(source -> source.size() > 0).findFirst().orElse(sources.getFirst());
  }

  /// For `COPY FROM`, where the columns are known.
  FileSet forTarget(List<ColumnDefinition> target) {
    Dialect given = Dialect.of(options, ',', true);
    Header header =
        switch (options.keyword("header", "")) {
          case "" -> given.isText() ? Header.ABSENT : Header.OPTIONAL;
          case "match" -> Header.MATCHING;
          default -> options.flag("header", true) ? Header.PRESENT : Header.ABSENT;
        };
    options.rejectUnknown();
    TableShape shape;
    try (InputFile file = firstSource.open()) {
      // A comma wins ties, as PostgreSQL would use it; one column needs no delimiter at all.
      shape =
          best(
              shapes(file, given, target.size() == 1 ? "," : ",\t;|", false),
              each -> each.rowsOfWidth(target.size()));
    }
    double bytesPerRow =
        shape.rows().stream().mapToLong(row -> row.end() - row.start()).average().orElse(1);
    return fileSet(
        new Reading(shape.dialect(), skippedLines, header, Set.of()),
        target.stream().map(each -> new ColumnDefinition(each.name(), each.type(), false)).toList(),
        bytesPerRow);
  }

  /// For a query, where the file says what its columns are.
  FileSet forQuery() {
    Dialect given = Dialect.of(options, ',', false);
    boolean mayHaveHeader = options.flag("header", true);
    boolean mustHaveHeader = options.flag("header", false);
    int sampleOption = options.integer("sample_size", DEFAULT_SAMPLE_ROWS, -1, Integer.MAX_VALUE);
    long sampleRows = sampleOption < 0 ? Long.MAX_VALUE : sampleOption;
    boolean isAllText = options.flag("all_varchar", false);
    String typesOption = Objects.requireNonNullElse(options.text("types"), "").strip();
    options.rejectUnknown();

    try (InputFile file = firstSource.open()) {
      TableShape shape = findShape(file, given, mayHaveHeader && options.text("skip") == null);
      Row first = shape.rows().getFirst();
      TypeSample sample = new TypeSample(shape.width(), shape.dialect(), memory);
      sample.add(file, first.end(), sampleRows);
      boolean hasHeader =
          mustHaveHeader
              || shape.hasTitle()
              || mayHaveHeader
                  && (sample.contradicts(first) || !first.hasTypedValue() && !sample.agrees(first));
      if (!hasHeader) {
        sample.add(file, first.start(), 1);
      }
      List<String> names =
          hasHeader
              ? headerNames(file, first)
              : ColumnNames.distinct(Collections.nCopies(shape.width(), ""));
      Map<Integer, SqlType> declared = TypeOverrides.parse(typesOption, names);
      Set<Integer> guessed =
          IntStream.range(0, isAllText ? 0 : names.size())
              .filter(ordinal -> !declared.containsKey(ordinal))
              .boxed()
              .collect(Collectors.toSet());
      Reading reading =
          new Reading(
              shape.dialect(), skippedLines, hasHeader ? Header.MATCHING : Header.ABSENT, guessed);
      sampleOtherFiles(sample, reading, names, sampleRows);
      List<ColumnDefinition> columns = new ArrayList<>();
      for (int i = 0; i < names.size(); i++) {
        SqlType type =
            guessed.contains(i) ? sample.type(i) : declared.getOrDefault(i, SqlType.TEXT);
        columns.add(new ColumnDefinition(names.get(i), type, false));
      }
      return fileSet(reading, columns, sample.bytesPerRow());
    }
  }

  private TableShape findShape(InputFile file, Dialect given, boolean mayHaveTitle) {
    List<TableShape> shapes = shapes(file, given, Dialect.USUAL_DELIMITERS, mayHaveTitle);
    TableShape shape = best(shapes, TableShape::score);
    if (shape.score() == 0) {
      shape = best(shapes, each -> each.dialect().delimiter() == ',' ? 1 + each.rows().size() : 0);
    }
    if (!shape.rows().isEmpty()) {
      return shape;
    }
    // Either the first row is malformed, which this raises, or there is none.
    long start = Lines.textStart(file, skippedLines);
    try (RecordReader records = new RecordReader(file, start, shape.dialect(), memory)) {
      while (records.offset() < file.size()) {
        records.next();
      }
    }
    throw new SluiceException(
        SqlState.BAD_COPY_FILE_FORMAT,
        "file \"" + firstSource.path() + "\" is empty, so it has no columns");
  }

  /// The file's first rows in each dialect that the options leave open.
  private List<TableShape> shapes(
      InputFile file, Dialect given, String delimiters, boolean mayHaveTitle) {
    long start = Lines.textStart(file, skippedLines);
    boolean mayBackslash =
        !given.isPostgres() && given.quote() != Dialect.NONE && options.text("escape") == null;
    String tried =
        Dialect.delimiterOption(options) == null && !given.isText()
            ? delimiters
            : Character.toString(given.delimiter());
    List<TableShape> shapes = new ArrayList<>();
    for (int escape : mayBackslash ? List.of(given.escape(), +'\\') : List.of(given.escape())) {
      for (int delimiter : tried.chars().filter(each -> each != given.quote()).toArray()) {
        Dialect dialect = given.with(delimiter, escape);
        shapes.add(TableShape.of(dialect, Row.head(file, start, dialect, memory), mayHaveTitle));
      }
    }
    return shapes;
  }

  /// The first of those with the highest score.
  private static TableShape best(List<TableShape> shapes, ToLongFunction<TableShape> score) {
    return shapes.stream()
        .reduce((best, next) -> score.applyAsLong(next) > score.applyAsLong(best) ? next : best)
        .orElseThrow();
  }

  private List<String> headerNames(InputFile file, Row header) {
    try (FileWindow window =
        new FileWindow(file, header.start(), header.end(), Integer.MAX_VALUE, memory)) {
      window.readMore();
      Utf8.validate(window.bytes(), 0, window.limit());
    } catch (SluiceException failure) {
      throw FieldParser.explainEncoding(failure).context(Lines.place(file, header.start()));
    }
    return header.columnNames();
  }

  private void sampleOtherFiles(
      TypeSample sample, Reading reading, List<String> names, long sampleRows) {
    boolean isWhole = sampleRows == Long.MAX_VALUE;
    int step = isWhole ? 1 : Math.ceilDiv(sources.size(), MAX_SAMPLED_FILES);
    for (int i = 0; i < sources.size(); i += step) {
      if (!sources.get(i).equals(firstSource)) {
        try (InputFile file = sources.get(i).open()) {
          sample.add(file, reading.dataStart(file, names, memory), Math.ceilDiv(sampleRows, 8));
        }
      }
    }
  }

  private FileSet fileSet(Reading reading, List<ColumnDefinition> columns, double bytesPerRow) {
    long rows = Math.round((double) totalBytes / bytesPerRow);
    return new FileSet(
        name, FileFormat.CSV, SourceFile.versions(sources), reading.toOptions(), columns, rows);
  }
}
