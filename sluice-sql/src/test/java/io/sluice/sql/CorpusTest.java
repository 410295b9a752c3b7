package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Binds SQL that was written for other engines.
class CorpusTest {
  @Test
  void bindsAllOfTpch() throws IOException {
    Fixture fixture = new Fixture();
    for (TpchTable<?> table : TpchTable.getTables()) {
      String columns =
          table.getColumns().stream().map(CorpusTest::definition).collect(Collectors.joining(", "));
      fixture.bind("CREATE TABLE " + table.getTableName() + " (" + columns + ")");
    }
    for (int number = 1; number <= 22; number++) {
      try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
        List<Script.Piece> pieces =
            Script.split(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        List<Statement> bound = pieces.stream().map(piece -> fixture.bind(piece.text())).toList();
        assertThat(((Statement.Run) bound.getLast()).plan()).isInstanceOf(Plan.Output.class);
      }
    }
  }

  private static String definition(TpchColumn<?> column) {
    String type =
        switch (column.getType().getBase()) {
          case IDENTIFIER -> "bigint";
          case INTEGER -> "integer";
          case DATE -> "date";
          case DOUBLE -> "numeric(15,2)";
          case VARCHAR -> "varchar(200)";
        };
    return column.getColumnName() + " " + type;
  }

  @Test
  void whatPostgresAcceptsIsNeverASyntaxError() throws IOException {
    Path cases = Path.of(System.getProperty("sluice.root"), "..", "shared", "cases");
    assumeTrue(Files.isDirectory(cases));
    try (Stream<Path> files = Files.list(cases)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".test")).toList()) {
        Fixture fixture = new Fixture();
        for (String record :
            Files.readString(file).replaceAll("(?m)^#.*\n", "").split("\n\n+", -1)) {
          String[] parts = record.strip().split("\n", 2);
          if (parts[0].equals("query") || parts[0].equals("statement ok")) {
            bindWithoutSyntaxError(fixture, parts[1].split("\n----", 2)[0]);
          }
        }
      }
    }
  }

  private static void bindWithoutSyntaxError(Fixture fixture, String sql) {
    try {
      fixture.bind(sql);
    } catch (SluiceException error) {
      assertThat(error.state())
          .as("%s: %s", sql, error.getMessage())
          .isNotEqualTo(SqlState.SYNTAX_ERROR);
    }
  }
}
