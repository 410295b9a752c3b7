package io.sluice.cli.print;

import io.sluice.data.text.TextForm;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Result;

/// Values as they are, with a tab between them and no header. NULL is empty.
final class RawPrinter implements RowPrinter {
  private final TextForm[] forms;
  private final Output out;

  RawPrinter(Result result, Output out) {
    this.out = out;
    forms = RowPrinter.textForms(result);
  }

  @Override
  public void print(Chunk chunk) {
    for (int row = 0; row < chunk.rowCount(); row++) {
      for (int column = 0; column < forms.length; column++) {
        out.append(column == 0 ? "" : "\t");
        if (!chunk.column(column).isNull(row)) {
          forms[column].format(chunk.column(column), row, out.buffer());
        }
      }
      out.endLine();
    }
  }

  @Override
  public void finish() {}
}
