package io.sluice.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.junit.jupiter.api.Test;

/// Beside Arrow's own library.
class ArrowTest extends FileFixture {
  @Test
  void arrowReadsWhatIsWritten() throws IOException {
    List<ColumnDefinition> columns =
        Stream.of(
                SqlType.BOOLEAN,
                SqlType.SMALLINT,
                SqlType.numeric(9, 2),
                SqlType.REAL,
                SqlType.TEXT,
                SqlType.DATE,
                SqlType.TIMESTAMP,
                SqlType.INTERVAL,
                SqlType.arrayOf(SqlType.BIGINT),
                SqlType.NUMERIC)
            .map(type -> column(type.toString(), type))
            .toList();
    List<List<Object>> rows =
        List.of(
            Collections.nCopies(columns.size(), null),
            row(
                true,
                -2L,
                new BigDecimal("-1.25"),
                1.5,
                "é",
                3L,
                1_000_001L,
                new Interval(-1, 2, 3),
                RandomTable.array(SqlType.arrayOf(SqlType.BIGINT), row(7L, null)),
                new BigDecimal("0.10")));
    try (var memory = new RootAllocator();
        var stream =
            new ArrowStreamReader(
                Files.newInputStream(Path.of(write("a.arrows", Map.of(), columns, rows))), memory);
        var file =
            new ArrowFileReader(
                Files.newByteChannel(Path.of(write("a.arrow", Map.of(), columns, rows))), memory)) {
      for (var reader : List.of(stream, file)) {
        assertThat(reader.loadNextBatch()).isTrue();
        var vectors = reader.getVectorSchemaRoot().getFieldVectors();
        assertThat(vectors).allMatch(vector -> vector.isNull(0));
        assertThat(vectors.stream().map(vector -> vector.getObject(1).toString()))
            .containsExactly(
                "true",
                "-2",
                "-1.25",
                "1.5",
                "é",
                "3",
                "1970-01-01T00:00:01.000001",
                "P-1M2D PT0.000003S",
                "[7,null]",
                "0.10");
        assertThat(reader.loadNextBatch()).isFalse();
      }
    }
  }

  @Test
  void readsWhatArrowWrites() throws IOException {
    try (var memory = new RootAllocator();
        var entries = new VarCharVector("entries", memory);
        var cities = new VarCharVector("city", memory);
        var views = new org.apache.arrow.vector.ViewVarCharVector("note", memory);
        var unsigned = new org.apache.arrow.vector.UInt4Vector("u", memory);
        var nanos = new org.apache.arrow.vector.TimeStampNanoTZVector("at", memory, "UTC");
        var ids = new IntVector("id", memory)) {
      entries.setSafe(0, "Oslo".getBytes(UTF_8));
      entries.setValueCount(1);
      cities.setSafe(1, "Oslo".getBytes(UTF_8));
      cities.setValueCount(2);
      views.setSafe(0, "short".getBytes(UTF_8));
      views.setSafe(1, "more than twelve bytes".getBytes(UTF_8));
      unsigned.setSafe(0, -1);
      nanos.setSafe(0, 5_999);
      ids.setSafe(1, -7);
      Dictionary dictionary = new Dictionary(entries, new DictionaryEncoding(3, false, null));
      try (var root =
              VectorSchemaRoot.of(
                  (org.apache.arrow.vector.FieldVector)
                      DictionaryEncoder.encode(cities, dictionary),
                  views,
                  unsigned,
                  nanos,
                  ids);
          var writer =
              new ArrowStreamWriter(
                  root,
                  new DictionaryProvider.MapDictionaryProvider(dictionary),
                  Files.newOutputStream(folder.resolve("a.arrows")))) {
        root.setRowCount(2);
        writer.writeBatch();
      }
    }
    FileSet set = files.describe(path("a.arrows"), Map.of());
    assertThat(types(set.columns()))
        .containsExactly(
            SqlType.TEXT, SqlType.TEXT, SqlType.BIGINT, SqlType.TIMESTAMPTZ, SqlType.INTEGER);
    assertThat(read(set))
        .containsExactly(
            row(null, "short", 4_294_967_295L, 5L, null),
            row("Oslo", "more than twelve bytes", null, null, -7L));
    assertThat(read(set, List.of(4), List.of())).containsExactly(row((Object) null), row(-7L));
  }

  @Test
  void damageGivesOnlyCodedErrors() throws IOException {
    byte[] sound =
        Files.readAllBytes(
            Path.of(
                write(
                    "a.arrow",
                    Map.of(),
                    RandomTable.MORE_COLUMNS,
                    RandomTable.rows(RandomTable.MORE_COLUMNS, 3, 1))));
    failure("XX001", () -> read(save("b.arrow", Arrays.copyOf(sound, sound.length - 1))));
    Random random = new Random(1);
    for (int round = 0; round < 1500; round++) {
      byte[] bytes = sound.clone();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        read(save("b.arrow", bytes));
      } catch (SluiceException failure) {
        assertThat(failure.report().context()).contains("b.arrow");
      }
    }
  }
}
