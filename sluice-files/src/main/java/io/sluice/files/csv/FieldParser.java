package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.Utf8;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.files.format.Encodings;
import io.sluice.files.format.TextFile;
import io.sluice.files.guess.AmbiguousDates;
import io.sluice.files.guess.ColumnGuess;
import io.sluice.files.guess.GuessErrors;
import io.sluice.files.guess.GuessedType;
import io.sluice.files.guess.Spelling;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// Turns one column's fields into a vector.
final class FieldParser {
  private final ColumnDefinition column;
  private final TextForm form;
  private final VectorBuilder out;
  private final @Nullable GuessedType guess;
  private final Spelling spelling;
  private final ByteBuilder rewritten = new ByteBuilder(Allocator.HEAP, 64);

  /// Outside COPY, a field of nothing but spaces or quotes is NULL unless the column is text.
  private final boolean isBlankNull;

  private final boolean hasDeclaredDates;

  /// The field that is being parsed.
  private int field;

  FieldParser(FileSet files, int ordinal, Reading reading, ZoneId zone, Allocator allocator) {
    column = files.columns().get(ordinal);
    form = TextForm.of(column.type(), zone);
    out = VectorBuilder.of(column.type(), allocator, Chunk.MAX_ROWS);
    guess = reading.guessed().contains(ordinal) ? GuessedType.of(column.type()) : null;
    spelling = reading.spellings().get(ordinal);
    isBlankNull = !reading.dialect().isPostgres() && !column.type().mayBeEmpty();
    hasDeclaredDates = guess == null && AmbiguousDates.mayOccurIn(column.type());
  }

  /// The first byte that is no space. There must be one.
  static int trimStart(byte[] bytes, int start) {
    int first = start;
    while (bytes[first] == ' ') {
      first++;
    }
    return first;
  }

  VectorBuilder out() {
    return out;
  }

  String columnName() {
    return column.name();
  }

  boolean isGuessed() {
    return guess != null;
  }

  /// After [#parse] has failed: the field that it has appended nothing for.
  int failedField() {
    return field;
  }

  /// Appends a field of the reader, and those that follow it a step apart.
  void parse(RecordReader records, int first, int step) {
    byte[] bytes = records.bytes();
    for (field = first; field < records.fieldCount(); field += step) {
      int start = records.start(field);
      int end = isBlankNull ? Utf8.trimEnd(bytes, start, records.end(field)) : records.end(field);
      if (records.isNull(field) || isBlankNull && start == end) {
        out.appendNull();
      } else if (spelling != Spelling.PLAIN && respells(bytes, start, end)) {
        append(rewritten.bytes(), 0, rewritten.length());
      } else {
        append(bytes, start, end);
      }
    }
  }

  SluiceException explain(SluiceException failure, RecordReader records, TextFile file) {
    String text = records.text(field);
    if (guess != null) {
      return GuessErrors.doesNotFit(text, column);
    }
    return ColumnGuess.isNumber(column.type()) && text.contains(",")
        ? failure.hint("If the comma is a decimal separator, set the option DECIMAL_SEPARATOR.")
        : Encodings.explain(failure, file);
  }

  private boolean respells(byte[] bytes, int start, int end) {
    int last = Utf8.trimEnd(bytes, start, end);
    return last > start
        && spelling.rewrite(bytes, trimStart(bytes, start), last, rewritten)
            != Spelling.Outcome.UNCHANGED;
  }

  private void append(byte[] bytes, int start, int end) {
    if (guess != null && !guess.admits(bytes, trimStart(bytes, start), end)) {
      throw new SluiceException(SqlState.INVALID_TEXT_REPRESENTATION, "the value does not fit");
    }
    if (hasDeclaredDates) {
      AmbiguousDates.refuse(column.type(), bytes, start, end);
    }
    form.parse(bytes, start, end, out);
  }
}
