package io.sluice.data.json;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import java.time.ZoneId;
import java.util.List;

/// Writes rows as objects, each within one line. Thread-safe.
public final class JsonRows {
  private final List<byte[]> keys;
  private final List<JsonWriter> writers;
  private final boolean mayHaveLineEnds;

  public JsonRows(List<String> names, List<SqlType> types, ZoneId zone) {
    keys = JsonSyntax.memberStarts(names);
    writers = types.stream().map(type -> JsonWriter.of(type, zone)).toList();
    mayHaveLineEnds = types.contains(SqlType.JSON) || types.contains(SqlType.arrayOf(SqlType.JSON));
  }

  public void write(Chunk chunk, int row, ByteBuilder out) {
    int start = out.length();
    if (keys.isEmpty()) {
      out.append('{');
    }
    for (int column = 0; column < keys.size(); column++) {
      out.append(keys.get(column), 0, keys.get(column).length);
      writers.get(column).write(chunk.column(column), row, out);
    }
    out.append('}');
    // Valid JSON has line ends only between its tokens.
    for (int i = start; mayHaveLineEnds && i < out.length(); i++) {
      if (out.bytes()[i] == '\n' || out.bytes()[i] == '\r') {
        out.bytes()[i] = ' ';
      }
    }
  }
}
