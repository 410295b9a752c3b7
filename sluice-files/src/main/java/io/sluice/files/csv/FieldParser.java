package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.Utf8;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.files.format.InputFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// Turns one column's fields into a vector.
final class FieldParser {
  private static final int MAX_SHOWN_CHARS = 100;

  private final ColumnDefinition column;
  private final int ordinal;
  private final int width;
  private final TextForm form;
  private final VectorBuilder out;

  private final @Nullable GuessedType guess;

  /// Outside COPY, a field of nothing but spaces or quotes is NULL unless the column is text.
  private final boolean isBlankNull;

  private final boolean hasDeclaredDates;

  FieldParser(FileSet files, int ordinal, Reading reading, ZoneId zone, Allocator allocator) {
    this.ordinal = ordinal;
    column = files.columns().get(ordinal);
    width = files.columns().size();
    form = TextForm.of(column.type(), zone);
    out = VectorBuilder.of(column.type(), allocator, Chunk.MAX_ROWS);

    guess = reading.guessed().contains(ordinal) ? GuessedType.of(column.type()) : null;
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

  static SluiceException explainEncoding(SluiceException failure) {
    return failure.state() == SqlState.CHARACTER_NOT_IN_REPERTOIRE
        ? failure.hint("The only ENCODING is UTF8. Save the file as UTF-8.")
        : failure;
  }

  VectorBuilder out() {
    return out;
  }

  /// Appends this column's field of every record that the reader holds.
  void parse(RecordReader records, InputFile file) {
    byte[] bytes = records.bytes();
    int field = ordinal;
    try {
      for (; field < records.fieldCount(); field += width) {
        int start = records.start(field);
        int end = isBlankNull ? Utf8.trimEnd(bytes, start, records.end(field)) : records.end(field);
        if (records.isNull(field) || isBlankNull && start == end) {
          out.appendNull();
        } else if (guess == null || guess.admits(bytes, trimStart(bytes, start), end)) {
          form.parse(bytes, start, end, out);
          if (hasDeclaredDates) {
            AmbiguousDates.refuse(column.type(), bytes, start, end);
          }
        } else {
          // The catch below puts this into words.
          throw new SluiceException(SqlState.INVALID_TEXT_REPRESENTATION, "the value does not fit");
        }
      }
    } catch (SluiceException failure) {
      throw explain(failure, records.text(field))
          .context(
              Lines.place(file, records.offsetOf(field)) + ", column \"" + column.name() + '"');
    }
  }

  private SluiceException explain(SluiceException failure, String text) {
    if (guess == null || !failure.state().code().startsWith("22")) {
      return explainEncoding(failure);
    }
    String shown =
        text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text;
    return new SluiceException(
            failure.state(),
            "value \"%s\" does not fit %s, the type guessed from the first rows"
                .formatted(shown, column.type()))
        .hint(
            "Set the option sample_size => -1 to guess from all rows, or types => '\"%s\" text'."
                .formatted(column.name().replace("\"", "\"\"").replace("'", "''")));
  }
}
