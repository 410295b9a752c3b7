package io.sluice.files.csv;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.files.format.Lines;
import io.sluice.files.format.TextFile;
import io.sluice.files.guess.Spelling;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// All that a scan must know about a set of files. It travels in [FileSet#options].
///
/// @param guessed the columns whose types come from a sample
/// @param spellings one for each column
record Reading(
    Charset encoding,
    Dialect dialect,
    int skippedLines,
    Header header,
    Set<Integer> guessed,
    List<Spelling> spellings) {
  static Reading of(Map<String, String> options) {
    Function<String, String> text = name -> requireNonNull(options.get(name));
    ToIntFunction<String> number = name -> Integer.parseInt(text.apply(name));
    Function<String, Stream<String>> words =
        name -> Arrays.stream(text.apply(name).split(" ", -1)).filter(word -> !word.isEmpty());
    return new Reading(
        Charset.forName(text.apply("encoding")),
        new Dialect(
            number.applyAsInt("delimiter"),
            number.applyAsInt("quote"),
            number.applyAsInt("escape"),
            text.apply("null"),
            Boolean.parseBoolean(text.apply("postgres")),
            Boolean.parseBoolean(text.apply("text"))),
        number.applyAsInt("skip"),
        Header.valueOf(text.apply("header")),
        words.apply("guessed").map(Integer::valueOf).collect(Collectors.toUnmodifiableSet()),
        words.apply("spellings").map(Spelling::valueOf).toList());
  }

  Map<String, String> toOptions() {
    return Map.ofEntries(
        Map.entry("encoding", encoding.name()),
        Map.entry("delimiter", Integer.toString(dialect.delimiter())),
        Map.entry("quote", Integer.toString(dialect.quote())),
        Map.entry("escape", Integer.toString(dialect.escape())),
        Map.entry("null", dialect.nullText()),
        Map.entry("postgres", Boolean.toString(dialect.isPostgres())),
        Map.entry("text", Boolean.toString(dialect.isText())),
        Map.entry("skip", Integer.toString(skippedLines)),
        Map.entry("header", header.name()),
        Map.entry(
            "guessed",
            guessed.stream().sorted().map(String::valueOf).collect(Collectors.joining(" "))),
        Map.entry(
            "spellings", spellings.stream().map(Spelling::name).collect(Collectors.joining(" "))));
  }

  Reading with(List<Spelling> settled) {
    return new Reading(encoding, dialect, skippedLines, header, guessed, settled);
  }

  long dataStart(TextFile file, List<String> names, MemoryAccount memory) {
    long textStart = Lines.textStart(file, skippedLines);
    return header.dataStart(file, textStart, Row.head(file, textStart, dialect, memory), names);
  }
}
