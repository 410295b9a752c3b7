package io.sluice.cli.print;

import io.sluice.data.json.JsonRows;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Result;

/// An array with an object for each row, one to a line.
final class JsonPrinter implements RowPrinter {
  private final JsonRows rows;
  private final Output out;
  private boolean hasRows;

  JsonPrinter(Result result, Output out) {
    this.out = out;
    rows =
        new JsonRows(
            result.fields().stream().map(Result.Field::name).toList(),
            result.fields().stream().map(Result.Field::type).toList(),
            result.zone());
    out.append("[");
  }

  @Override
  public void print(Chunk chunk) {
    for (int row = 0; row < chunk.rowCount(); row++) {
      if (hasRows) {
        out.line(",");
      }
      hasRows = true;
      rows.write(chunk, row, out.buffer());
    }
  }

  @Override
  public void finish() {
    out.line("]");
  }
}
