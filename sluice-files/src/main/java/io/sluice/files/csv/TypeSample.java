package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.files.format.InputFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// Narrows each column's possible types by the values that it sees.
final class TypeSample {
  private static final GuessedType[] TYPES = GuessedType.values();
  private static final int ALL_TYPES = (1 << TYPES.length) - 1;

  private final Dialect dialect;
  private final MemoryAccount memory;
  private final TextForm[] forms = new TextForm[TYPES.length];
  private final VectorBuilder[] parsed = new VectorBuilder[TYPES.length];

  /// For each column, a bit for each type that holds all its values so far.
  private final int[] candidates;

  private long rowCount;
  private long byteCount;

  TypeSample(int width, Dialect dialect, MemoryAccount memory) {
    this.dialect = dialect;
    this.memory = memory;
    candidates = new int[width];
    Arrays.fill(candidates, ALL_TYPES);
    Arrays.setAll(forms, i -> TextForm.of(TYPES[i].type()));
    Arrays.setAll(parsed, i -> VectorBuilder.of(TYPES[i].type(), Allocator.HEAP, 1));
  }

  /// Looks at some rows. Those that are malformed are left for the scan to report.
  void add(InputFile file, long start, long maxRows) {

    try (RecordReader records = new RecordReader(file, start, dialect, memory)) {
      for (long row = 0; row < maxRows && records.next() > 0; row++) {
        rowCount++;
        int width = records.fieldCount() == candidates.length ? candidates.length : 0;
        for (int column = 0; column < width; column++) {
          if (candidates[column] != 0 && !records.isNull(column)) {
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

  /// A column without any value is text.
  SqlType type(int column) {
    int bits = candidates[column];
    return bits == 0 || bits == ALL_TYPES
        ? SqlType.TEXT
        : TYPES[Integer.numberOfTrailingZeros(bits)].type();
  }

  /// Whether a word stands above a column of another type, which only a header explains.
  boolean contradicts(Row first) {
    for (int column = 0; column < candidates.length; column++) {
      String field = first.fields().get(column);
      byte[] bytes = field.getBytes(StandardCharsets.UTF_8);
      if (!type(column).equals(SqlType.TEXT)
          && field.codePoints().anyMatch(Character::isLetter)
          && !field.equals(dialect.nullText())
          && fitting(ALL_TYPES, bytes, 0, bytes.length) == 0) {
        return true;
      }
    }
    return false;
  }

  /// Whether a row has a value of its column's type.
  boolean agrees(Row first) {
    for (int column = 0; column < candidates.length; column++) {
      byte[] bytes = first.fields().get(column).getBytes(StandardCharsets.UTF_8);
      if (bytes.length > 0
          && candidates[column] != ALL_TYPES
          && fitting(candidates[column], bytes, 0, bytes.length) != 0) {
        return true;
      }
    }
    return false;
  }

  double bytesPerRow() {
    return (double) Math.max(byteCount, 1) / (double) Math.max(rowCount, 1);
  }

  private void narrow(int column, byte[] bytes, int start, int end) {
    int last = Utf8.trimEnd(bytes, start, end);
    if (last > start) {
      int first = FieldParser.trimStart(bytes, start);
      candidates[column] = fitting(candidates[column], bytes, first, last);
    }
  }

  private int fitting(int types, byte[] bytes, int start, int end) {
    int kept = 0;
    for (int rest = types; rest != 0; rest &= rest - 1) {
      int index = Integer.numberOfTrailingZeros(rest);
      kept |= fits(index, bytes, start, end) ? 1 << index : 0;
    }
    return kept;
  }

  private boolean fits(int index, byte[] bytes, int start, int end) {
    if (!TYPES[index].admits(bytes, start, end)) {
      return false;
    }
    try {
      parsed[index].clear();
      forms[index].parse(bytes, start, end, parsed[index]);
      return true;
    } catch (SluiceException _) {
      return false;
    }
  }
}
