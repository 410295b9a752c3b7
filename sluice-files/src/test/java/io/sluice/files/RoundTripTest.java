package io.sluice.files;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest extends FileFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.csv",
        "a.csv.gz",
        "a.tsv.zst",
        "a.json",
        "a.json.gz",
        "a.jsonl",
        "a.parquet",
        "a.arrow",
        "a.arrows"
      })
  void everyTypeComesBack(String name) {
    for (int count : new int[] {0, 1, name.endsWith(".gz") ? 17_000 : 4200}) {
      List<List<Object>> rows = RandomTable.rows(RandomTable.MORE_COLUMNS, count, count);
      String path = write(name, Map.of(), RandomTable.MORE_COLUMNS, rows);
      assertSameRows(
          comparable(read(files.describeFor(path, Map.of(), RandomTable.MORE_COLUMNS))),
          comparable(rows));
    }
  }

  /// `char(n)` may come back as padded text, and JSON without its spaces.
  private static List<List<Object>> comparable(List<List<Object>> rows) {
    List<SqlType> types = types(RandomTable.MORE_COLUMNS);
    for (List<Object> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        if (row.get(i) instanceof String text
            && Set.of(TypeKind.CHAR, TypeKind.JSON).contains(types.get(i).kind())) {
          row.set(i, text.replace(" ", ""));
        }
      }
    }
    return rows;
  }
}
