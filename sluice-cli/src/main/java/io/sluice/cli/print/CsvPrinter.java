package io.sluice.cli.print;

import io.sluice.data.text.TextForm;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.engine.Result;
import java.nio.charset.StandardCharsets;
import java.util.List;

/// CSV as COPY writes it: NULL is an empty field, and an empty string is quoted.
final class CsvPrinter implements RowPrinter {
  private final TextForm[] forms;
  private final Output out;
  private final ByteBuilder buffer;

  CsvPrinter(Result result, boolean printsHeader, Output out) {
    this.out = out;
    List<Result.Field> fields = result.fields();
    forms = RowPrinter.textForms(result);
    buffer = out.buffer();
    if (printsHeader) {
      for (int column = 0; column < forms.length; column++) {
        int start = startField(column);
        buffer.append(fields.get(column).name());
        quoteIfNeeded(start);
      }
      out.endLine();
    }
  }

  @Override
  public void print(Chunk chunk) {
    for (int row = 0; row < chunk.rowCount(); row++) {
      for (int column = 0; column < forms.length; column++) {
        int start = startField(column);
        Vector vector = chunk.column(column);
        if (!vector.isNull(row)) {
          forms[column].format(vector, row, buffer);
          if (vector instanceof TextVector) {
            quoteIfNeeded(start);
          }
        }
      }
      out.endLine();
    }
  }

  @Override
  public void finish() {}

  private int startField(int column) {
    if (column > 0) {
      buffer.append(',');
    }
    return buffer.length();
  }

  private void quoteIfNeeded(int start) {
    byte[] bytes = buffer.bytes();
    int end = buffer.length();
    boolean needsQuotes = start == end;
    for (int i = start; i < end; i++) {
      needsQuotes |= bytes[i] == ',' | bytes[i] == '"' | bytes[i] == '\n' | bytes[i] == '\r';
    }
    if (needsQuotes) {
      String text = new String(bytes, start, end - start, StandardCharsets.UTF_8);
      buffer.setLength(start);
      buffer.append('"' + text.replace("\"", "\"\"") + '"');
    }
  }
}
