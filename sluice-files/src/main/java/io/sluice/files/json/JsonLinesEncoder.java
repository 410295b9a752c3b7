package io.sluice.files.json;

import io.sluice.data.json.JsonRows;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.files.format.ColumnNames;
import io.sluice.files.format.Compression;
import io.sluice.files.format.LineEncoder;
import io.sluice.files.format.OutputFile;
import java.time.ZoneId;
import java.util.List;

/// Writes each row as an object on a line. It keeps no state, so files share it.
final class JsonLinesEncoder implements LineEncoder {
  private final JsonRows rows;
  private final int width;
  private final Compression compression;

  JsonLinesEncoder(List<String> names, List<SqlType> types, ZoneId zone, Compression compression) {
    this.compression = compression;
    rows = new JsonRows(ColumnNames.distinct(names), types, zone);
    width = names.size();
  }

  @Override
  public Compression compression() {
    return compression;
  }

  @Override
  public int rowsPerBlock() {
    return 8 * Chunk.MAX_ROWS;
  }

  @Override
  public void writeHeaderLine(ByteBuilder out) {}

  @Override
  public void writeLine(Chunk chunk, int row, ByteBuilder out) {
    rows.write(chunk, row, out);
    out.append('\n');
  }

  @Override
  public ByteBuilder newBuffer(Allocator allocator, int lineCount) {
    return new ByteBuilder(allocator, lineCount * Math.min(width, 64) * 16);
  }

  @Override
  public void writeFooter(OutputFile file) {}
}
