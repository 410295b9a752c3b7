package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.FileErrors;
import io.sluice.data.type.SqlType;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.BlockWriter;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LocalFilesTest extends FileFixture {
  private static final List<ColumnDefinition> COLUMNS = List.of(column("a", SqlType.BIGINT));

  @Test
  void globsMatchInSortedOrderAndSkipHiddenNames() {
    for (String name : List.of("b.csv", "a.csv", "d/e/c.csv", ".h.csv", ".d/x.csv", "x[1].csv")) {
      save(name, "a\n1\n");
    }
    assertThat(found("?.csv")).containsExactly(path("a.csv"), path("b.csv"));
    assertThat(found("*/*/*")).containsExactly(path("d/e/c.csv"));
    assertThat(found("**/[a-h].csv"))
        .containsExactly(path("a.csv"), path("b.csv"), path("d/e/c.csv"));
    assertThat(found("**")).hasSize(4);
    assertThat(found("x[1].csv")).containsExactly(path("x[1].csv"));
  }

  @Test
  void badPathsAreCoded() {
    assertThat(failure("58P01", () -> found("no.csv")).message()).contains(path("no.csv"));
    assertThat(failure("58P01", () -> found("no/*.csv")).message()).contains(path("no/*.csv"));
    failure("42809", () -> found(""));
    failure("22023", () -> found("[a"));
    failure("0A000", () -> read(save("a.xlsx", "")));
    failure("0A000", () -> files.target(path("a.csv.bz2"), Map.of(), List.of()));
    assertThat(failure("58P01", () -> write("no/a.csv", Map.of(), COLUMNS, List.of())).message())
        .contains(path("no/a.csv"));
    failure("42809", () -> write("", Map.of(), COLUMNS, List.of()));
  }

  @Test
  void failuresOfTheDiskAreCoded() {
    Map.of(
            new IOException("No space left on device"), "53100",
            new java.nio.file.AccessDeniedException("x"), "42501",
            new IOException("Input/output error"), "58030")
        .forEach(
            (cause, state) ->
                assertThat(FileErrors.writing("x", cause).state().code()).isEqualTo(state));
  }

  @Test
  void optionsAreChecked() {
    String csv = save("a.csv", "a\n1\n");
    assertThat(failure("42601", () -> files.describe(csv, Map.of("heder", "true"))).message())
        .contains("heder");
    failure("22023", () -> files.describe(csv, Map.of("header", "maybe")));
    failure("22023", () -> files.describe(csv, Map.of("delimiter", "ab")));
    failure("22023", () -> files.describeFor(csv, Map.of("reject_limit", "5"), COLUMNS));
    failure("42601", () -> files.target("a.parquet", Map.of("header", "true"), List.of()));
    failure("22023", () -> files.target("a.parquet", Map.of("compression", "rar"), List.of()));
    String path = write("a.dat", Map.of("format", "PARQUET"), COLUMNS, List.of(row(1L)));
    assertThat(read(files.describe(path, Map.of("format", "parquet")))).containsExactly(row(1L));
    failure("0A000", () -> read(path));
  }

  @Test
  void anOlderFileStaysWholeUntilCommit() throws IOException {
    Path path = Path.of(save("a.csv", "old"));
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
    FileTarget target = files.target(path.toString(), Map.of(), List.of());
    BlockWriter writer = files.writer(target, names(COLUMNS), types(COLUMNS), task);
    BlockWriter.Block block = writer.newBlock(task);
    block.add(TestTask.chunks(types(COLUMNS), List.of(row(1L))).getFirst());
    block.encode();
    block.append();
    writer.close();
    assertThat(everyFile()).containsExactly("a.csv");
    assertThat(path).hasContent("old");

    write("a.csv", Map.of(), COLUMNS, List.of(row(2L)));
    assertThat(everyFile()).containsExactly("a.csv");
    assertThat(path).hasContent("a\n2\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .isEqualTo("rw-------");
  }

  @Test
  void keysThatOnlyFoldersHoldAreNotDroppedSilently() {
    String file = save("t/year=2020/a.csv", "a\n1\n");
    assertThat(read(path("t/*/*.csv"))).containsExactly(row(1L, 2020L));
    assertThat(read(files.describe(path("t/*/*.csv"), Map.of("hive_partitioning", "false"))))
        .containsExactly(row(1L));
    assertThat(found("t/year=2020/*.csv")).containsExactly(file);
  }

  private List<String> found(String pattern) {
    return files.describe(path(pattern), Map.of()).paths();
  }
}
