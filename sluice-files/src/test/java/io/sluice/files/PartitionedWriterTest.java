package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionedWriterTest extends FileFixture {
  private static final List<ColumnDefinition> COLUMNS =
      List.of(column("k", SqlType.TEXT), column("n", SqlType.BIGINT));

  @Test
  void anyValueGetsItsOwnFolderInsideTheTarget() throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    for (Object key :
        row("../../x", "a b", "é=%", "", null, "NULL", "__HIVE_DEFAULT_PARTITION__")) {
      rows.add(row(key, (long) rows.size()));
    }
    PartitionedWriter writer = writer("parquet");
    push(writer, rows);
    writer.finish(task);
    assertThat(folder.resolve("out")).doesNotExist();
    writer.commit();
    writer.close();
    assertThat(everyFile())
        .hasSize(1 + 2 * rows.size())
        .allMatch(name -> name.matches("out(/k=[^/]*(/data_000000.parquet)?)?"))
        .contains("out/k=a%20b", "out/k=__HIVE_DEFAULT_PARTITION__");
    assertThat(read(path("out/*/*"))).containsExactlyInAnyOrderElementsOf(rows);
    // Here DuckDB takes k from the folders' names.
    String hive = "read_parquet('" + path("out/*/*") + "', hive_partitioning = true) ORDER BY n";
    assertThat(DuckDb.rows(hive, COLUMNS)).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void manyPartitionsFromSeveralStagesKeepTheirOrderInLittleMemory(String format) {
    long perStage = 100_000;
    task.memory().setLimitBytes(4 << 20);
    PartitionedWriter writer = writer(format);
    IntStream.range(0, 2)
        .parallel()
        .forEach(
            stage ->
                push(
                    writer,
                    LongStream.range(stage * perStage, (stage + 1) * perStage)
                        .mapToObj(n -> row("p" + n * 7 % 1500, n))
                        .toList()));
    writer.finish(task);
    writer.commit();
    writer.close();
    List<List<Object>> rows = read(path("out/*/*"));
    assertThat(rows.size()).isEqualTo(2 * perStage);
    Map<String, Long> latest = new HashMap<>();
    for (List<Object> row : rows) {
      long n = (Long) row.get(1);
      Long earlier = latest.put(row.getFirst() + " " + n / perStage, n);
      assertThat(row.getFirst().equals("p" + n * 7 % 1500) && (earlier == null || earlier < n))
          .isTrue();
    }
  }

  @Test
  void aFailureLeavesNothing() throws IOException {
    PartitionedWriter writer = writer("parquet");
    push(writer, List.of(row("a", 1L), row("x".repeat(300), 2L)));
    failure("58030", () -> writer.finish(task));
    writer.close();
    assertThat(everyFile()).isEmpty();
  }

  @Test
  void onlyAnEmptyFolderIsReplaced() throws IOException {
    Files.createDirectory(folder.resolve("out"));
    PartitionedWriter first = writer("csv");
    push(first, List.of(row("a", 1L)));
    first.finish(task);
    first.commit();
    first.close();
    PartitionedWriter second = writer("csv");
    failure("58P02", () -> push(second, List.of(row("b", 2L))));
    second.close();
    assertThat(everyFile()).containsExactly("out", "out/k=a", "out/k=a/data_000000.csv");
  }

  private PartitionedWriter writer(String format) {
    FileTarget target = files.target(path("out"), Map.of("format", format), List.of(0));
    return files.partitionedWriter(target, names(COLUMNS), types(COLUMNS), task);
  }

  private static void push(Sink sink, List<List<Object>> rows) {
    try (TestTask own = new TestTask()) {
      Stage stage = sink.newStage(own);
      TestTask.chunks(types(COLUMNS), rows).forEach(stage::push);
      stage.finish();
    }
  }
}
