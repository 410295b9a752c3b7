package io.sluice.files.xlsx;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.files.format.FileEncoder;
import io.sluice.files.format.OutputFile;
import java.io.ByteArrayOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/// Writes one workbook of one sheet.
final class XlsxEncoder implements FileEncoder {
  private static final int MAX_COLUMN_WIDTH = 60;

  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final Workbook workbook = new Workbook(pending, "Sluice", null);
  private final Worksheet sheet;
  private final List<String> header;
  private final List<CellWriter> columns = new ArrayList<>();
  private int nextRow;

  /// @param header the names to write first, if any
  XlsxEncoder(String sheetName, List<String> header, List<SqlType> types, ZoneId zone) {
    if (types.size() > Worksheet.MAX_COLS) {
      throw tooLarge(Worksheet.MAX_COLS + " columns");
    }
    this.header = header;
    sheet = workbook.newWorksheet(sheetName);
    for (SqlType type : types) {
      int column = columns.size();
      columns.add(new CellWriter(sheet, column, type, zone));
      int nameWidth = header.isEmpty() ? 0 : header.get(column).length() + 2;
      sheet.width(column, Math.clamp(nameWidth, columns.getLast().width(), MAX_COLUMN_WIDTH));
    }
  }

  static SluiceException tooLarge(String limit) {
    return new SluiceException(
            SqlState.PROGRAM_LIMIT_EXCEEDED, "a spreadsheet holds at most " + limit)
        .hint("CSV and Parquet have no such limit.");
  }

  @Override
  public int rowsPerBlock() {
    return Chunk.MAX_ROWS;
  }

  @Override
  public void writeHeader(OutputFile file) {
    for (int column = 0; column < header.size(); column++) {
      columns.get(column).writeText(0, header.get(column));
      sheet.style(0, column).bold().set();
    }
    if (!header.isEmpty()) {
      nextRow = 1;
      sheet.freezePane(0, 1);
    }
  }

  @Override
  public Block newBlock(Lease lease, int expectedRows) {
    List<Chunk> chunks = new ArrayList<>();
    return new Block() {
      @Override
      public void add(Chunk chunk) {
        chunks.add(chunk.copy(0, chunk.rowCount(), lease));
      }

      @Override
      public void encode() {}

      @Override
      public void writeTo(OutputFile file) {
        chunks.forEach(XlsxEncoder.this::writeRows);
        drain(sheet::flush, file);
      }
    };
  }

  @Override
  public void writeFooter(OutputFile file) {
    drain(workbook::finish, file);
  }

  private void writeRows(Chunk chunk) {
    if (nextRow + chunk.rowCount() > Worksheet.MAX_ROWS) {
      throw tooLarge(Worksheet.MAX_ROWS + " rows");
    }
    for (int row = 0; row < chunk.rowCount(); row++, nextRow++) {
      for (int column = 0; column < columns.size(); column++) {
        columns.get(column).write(nextRow, chunk.column(column), row);
      }
    }
  }

  private void drain(Flushable step, OutputFile file) {
    try {
      step.flush();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    ByteBuilder bytes = new ByteBuilder(Allocator.HEAP, pending.size());
    bytes.append(pending.toByteArray(), 0, pending.size());
    pending.reset();
    file.write(bytes);
  }
}
