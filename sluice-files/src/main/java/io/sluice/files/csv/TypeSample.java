package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.SqlType;
import io.sluice.files.format.TextFile;
import io.sluice.files.guess.ColumnGuess;
import io.sluice.files.guess.Trial;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Shows the fields of some rows to a guess for each column.
final class TypeSample {
  private final Trial trial = new Trial();
  private final Dialect dialect;
  private final MemoryAccount memory;
  private final ColumnGuess[] guesses;
  private long rowCount;
  private long byteCount;

  /// @param declared the types that are not to be guessed, by ordinal
  TypeSample(int width, Map<Integer, SqlType> declared, Dialect dialect, MemoryAccount memory) {
    this.dialect = dialect;
    this.memory = memory;
    guesses = new ColumnGuess[width];
    Arrays.setAll(guesses, i -> new ColumnGuess(trial, declared.get(i)));
  }

  /// Looks at some rows. Those that are malformed are left for the scan to report.
  void add(TextFile file, long start, long maxRows) {
    try (RecordReader records = new RecordReader(file, start, dialect, memory)) {
      for (long row = 0; row < maxRows && records.next() > 0; row++) {
        rowCount++;
        int width = records.fieldCount() == guesses.length ? guesses.length : 0;
        for (int column = 0; column < width; column++) {
          if (guesses[column].isOpen() && !records.isNull(column)) {
            narrow(column, records.bytes(), records.start(column), records.end(column));
          }
        }
      }
      byteCount += records.offset() - start;
    } catch (SluiceException failure) {
      if (!RecordReader.isMalformed(failure)) {
        throw failure;
      }
    }
  }

  List<ColumnGuess> guesses() {
    return List.of(guesses);
  }

  /// Whether a word stands above a column of another type, which only a header explains.
  boolean contradicts(Row first) {
    for (int column = 0; column < guesses.length; column++) {
      String field = first.fields().get(column);
      if (guesses[column].isTyped()
          && field.codePoints().anyMatch(Character::isLetter)
          && !field.equals(dialect.nullText())) {
        ColumnGuess alone = new ColumnGuess(trial, null);
        alone.add(field);
        if (!alone.isTyped()) {
          return true;
        }
      }
    }
    return false;
  }

  /// Whether a row has a value of its column's type.
  boolean agrees(Row first) {
    return IntStream.range(0, guesses.length)
        .anyMatch(column -> guesses[column].wouldHold(first.fields().get(column)));
  }

  double bytesPerRow() {
    return (double) Math.max(byteCount, 1) / (double) Math.max(rowCount, 1);
  }

  private void narrow(int column, byte[] bytes, int start, int end) {
    int last = Utf8.trimEnd(bytes, start, end);
    if (last > start) {
      guesses[column].add(bytes, FieldParser.trimStart(bytes, start), last);
    }
  }
}
