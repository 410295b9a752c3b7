package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.SqlType;
import io.sluice.files.format.ColumnNames;
import io.sluice.files.format.Encodings;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.FileWindow;
import io.sluice.files.format.Lines;
import io.sluice.files.format.Sampling;
import io.sluice.files.format.SourceFile;
import io.sluice.files.format.TextFile;
import io.sluice.files.guess.Spelling;
import io.sluice.files.guess.TypeOverrides;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Settles how one statement reads its files, from its options and their first rows.
final class Inspection {
  private final String name;
  private final List<SourceFile> sources;
  private final FileOptions options;
  private final MemoryAccount memory;
  private final Charset encoding;
  private final Conventions conventions;
  private final Sampling sampling;
  private final int skippedLines;

  /// The first file that is not empty, which stands for all.
  private final SourceFile firstSource;

  Inspection(String name, List<SourceFile> sources, FileOptions options, MemoryAccount memory) {
    this.name = name;
    this.sources = sources;
    this.options = options;
    this.memory = memory;
    encoding = Encodings.of(options);
    conventions = new Conventions(options);
    sampling = Sampling.of(options, sources);
    skippedLines = options.integer("skip", 0, 0, Integer.MAX_VALUE);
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
    List<String> names = target.stream().map(ColumnDefinition::name).toList();
    Map<Integer, SqlType> declared = new HashMap<>();
    target.forEach(column -> declared.put(declared.size(), column.type()));
    try (TextFile file = new TextFile(firstSource, encoding)) {
      // A comma wins ties, as PostgreSQL would use it; one column needs no delimiter at all.
      Dialect dialect =
          best(
                  shapes(file, given, target.size() == 1 ? "," : ",\t;|", false),
                  each -> each.rowsOfWidth(target.size()))
              .dialect();
      Reading reading = new Reading(encoding, dialect, skippedLines, header, Set.of(), List.of());
      TypeSample sample = new TypeSample(names.size(), declared, dialect, memory);
      sample.add(file, reading.dataStart(file, names, memory), sampling.rows());
      return fileSet(file, reading, names, declared, sample);
    }
  }

  /// For a query, where the file says what its columns are.
  FileSet forQuery() {
    Dialect given = Dialect.of(options, ',', false);
    boolean mayHaveHeader = options.flag("header", true);
    boolean mustHaveHeader = options.flag("header", false);
    boolean isAllText = options.flag("all_varchar", false);
    String typesOption = Objects.requireNonNullElse(options.text("types"), "").strip();
    options.rejectUnknown();
    try (TextFile file = new TextFile(firstSource, encoding)) {
      TableShape shape = findShape(file, given, mayHaveHeader && options.text("skip") == null);
      Row first = shape.rows().getFirst();
      TypeSample sample = new TypeSample(shape.width(), Map.of(), shape.dialect(), memory);
      sample.add(file, first.end(), sampling.rows());
      boolean hasHeader =
          mustHaveHeader
              || shape.hasTitle()
              || mayHaveHeader
                  && (sample.contradicts(first) || !first.hasTypedValue() && !sample.agrees(first));
      List<String> names =
          hasHeader
              ? headerNames(file, first)
              : ColumnNames.distinct(Collections.nCopies(shape.width(), ""));
      Map<Integer, SqlType> declared = TypeOverrides.parse(typesOption, names);
      IntStream.range(0, isAllText ? names.size() : 0)
          .forEach(i -> declared.putIfAbsent(i, SqlType.TEXT));
      if (!declared.isEmpty()) {
        sample = new TypeSample(shape.width(), declared, shape.dialect(), memory);
        sample.add(file, first.end(), sampling.rows());
      }
      if (!hasHeader) {
        sample.add(file, first.start(), 1);
      }
      Set<Integer> guessed =
          IntStream.range(0, names.size())
              .filter(i -> !declared.containsKey(i))
              .boxed()
              .collect(Collectors.toSet());
      Reading reading =
          new Reading(
              encoding,
              shape.dialect(),
              skippedLines,
              hasHeader ? Header.MATCHING : Header.ABSENT,
              guessed,
              List.of());
      return fileSet(file, reading, names, declared, sample);
    }
  }

  private TableShape findShape(TextFile file, Dialect given, boolean mayHaveTitle) {
    List<TableShape> shapes = shapes(file, given, Dialect.USUAL_DELIMITERS, mayHaveTitle);
    TableShape shape = best(shapes, TableShape::score);
    if (shape.score() == 0) {
      shape = best(shapes, each -> each.dialect().delimiter() == ',' ? 1 + each.rows().size() : 0);
    }
    if (!shape.rows().isEmpty()) {
      return shape;
    }
    // Either the first row is malformed, which this raises, or there is none.
    try (RecordReader records =
        new RecordReader(file, Lines.textStart(file, skippedLines), shape.dialect(), memory)) {
      while (records.hasMore()) {
        records.next();
      }
    }
    throw Sampling.noColumns(firstSource);
  }

  /// The file's first rows in each dialect that the options leave open.
  private List<TableShape> shapes(
      TextFile file, Dialect given, String delimiters, boolean mayHaveTitle) {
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

  private List<String> headerNames(TextFile file, Row header) {
    try (FileWindow window =
        new FileWindow(file, header.start(), header.end(), Integer.MAX_VALUE, memory)) {
      window.readMore();
      Utf8.validate(window.bytes(), 0, window.limit());
    } catch (SluiceException failure) {
      throw Encodings.explain(failure, file).context(Lines.place(file, header.start()));
    }
    return header.columnNames();
  }

  /// The sample has seen the start of the first file.
  private FileSet fileSet(
      TextFile first,
      Reading reading,
      List<String> names,
      Map<Integer, SqlType> declared,
      TypeSample sample) {
    sampling.visit(
        sources,
        firstSource,
        encoding,
        file -> reading.dataStart(file, names, memory),
        sample::add);
    List<Spelling> spellings =
        conventions.settle(names, sample.guesses(), declared, reading.dialect());
    List<ColumnDefinition> columns =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    new ColumnDefinition(
                        names.get(i),
                        declared.getOrDefault(i, sample.guesses().get(i).type(spellings.get(i))),
                        false))
            .toList();
    return new FileSet(
        name,
        FileFormat.CSV,
        SourceFile.versions(sources),
        reading.with(spellings).toOptions(),
        columns,
        Sampling.estimateRows(sources, first, sample.bytesPerRow()));
  }
}
