package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RoundTripTest {
  private static final SqlType[] ALL_TYPES = {
    SqlType.BOOLEAN,
    SqlType.SMALLINT,
    SqlType.INTEGER,
    SqlType.BIGINT,
    SqlType.numeric(18, 2),
    SqlType.numeric(38, 4),
    SqlType.NUMERIC,
    SqlType.REAL,
    SqlType.DOUBLE,
    SqlType.TEXT,
    SqlType.BYTEA,
    SqlType.DATE,
    SqlType.TIMESTAMP,
    SqlType.INTERVAL
  };

  @Test
  void everyTypeComesBackAsWritten() {
    Random random = new Random(1);
    for (SqlType type : ALL_TYPES) {
      try (TestTable table = new TestTable(type)) {
        List<List<Object>> all = new ArrayList<>();
        for (int count : new int[] {1, 2, 33, 2047, 80_000, 5, 2049}) {
          List<List<Object>> rows = RandomColumns.rows(table.types, count, random);
          table.insertChunks(RandomColumns.chunks(table.types, rows, random));
          all.addAll(rows);
        }
        assertThat(table.manifest.rowCount()).isEqualTo(all.size());
        assertThat(table.select().equals(all)).as("%s", type).isTrue();
      }
    }
  }
}
