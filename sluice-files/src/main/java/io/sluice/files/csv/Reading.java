package io.sluice.files.csv;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.files.format.InputFile;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/// All that a scan must know about a set of files. It travels in [FileSet#options].
///
/// @param guessed the columns whose types come from a sample
record Reading(Dialect dialect, int skippedLines, Header header, Set<Integer> guessed) {
  static Reading of(Map<String, String> options) {
    Function<String, String> text = name -> requireNonNull(options.get(name));
    ToIntFunction<String> number = name -> Integer.parseInt(text.apply(name));
    return new Reading(
        new Dialect(
            number.applyAsInt("delimiter"),
            number.applyAsInt("quote"),
            number.applyAsInt("escape"),
            text.apply("null"),
            Boolean.parseBoolean(text.apply("postgres")),
            Boolean.parseBoolean(text.apply("text"))),
        number.applyAsInt("skip"),
        Header.valueOf(text.apply("header")),
        Arrays.stream(text.apply("guessed").split(" ", -1))
            .filter(ordinal -> !ordinal.isEmpty())
            .map(Integer::valueOf)
            .collect(Collectors.toUnmodifiableSet()));
  }

  Map<String, String> toOptions() {
    return Map.of(
        "delimiter",
        Integer.toString(dialect.delimiter()),
        "quote",
        Integer.toString(dialect.quote()),
        "escape",
        Integer.toString(dialect.escape()),
        "null",
        dialect.nullText(),
        "postgres",
        Boolean.toString(dialect.isPostgres()),
        "text",
        Boolean.toString(dialect.isText()),
        "skip",
        Integer.toString(skippedLines),
        "header",
        header.name(),
        "guessed",
        guessed.stream().sorted().map(String::valueOf).collect(Collectors.joining(" ")));
  }

  long dataStart(InputFile file, List<String> names, MemoryAccount memory) {
    long textStart = Lines.textStart(file, skippedLines);
    return header.dataStart(file, textStart, Row.head(file, textStart, dialect, memory), names);
  }
}
