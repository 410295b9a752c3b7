package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.FileSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatementTest {
  private final Fixture fixture = Fixture.withTables();

  private Distribution distribution(String sql) {
    fixture.bind("CREATE OR REPLACE TABLE out " + sql);
    return fixture.table("out").distribution();
  }

  @Test
  void tablesHaveADistribution() {
    Distribution hash = new Distribution.Hash(List.of(1, 0));
    assertThat(distribution("(a int, b int) DISTRIBUTE BY HASH (b, a)")).isEqualTo(hash);
    assertThat(distribution("(a, b) DISTRIBUTE BY HASH (b, a) AS TABLE u")).isEqualTo(hash);
    assertThat(distribution("AS SELECT * FROM u DISTRIBUTED BY (amount, i)")).isEqualTo(hash);
    assertThat(distribution("AS SELECT * FROM 'f' DISTRIBUTE BY HASH (origin, id)"))
        .isEqualTo(hash);
    assertThat(distribution("AS SELECT 1 DISTRIBUTED REPLICATED"))
        .isEqualTo(new Distribution.Replication());
    assertThat(distribution("(a int) DISTRIBUTED RANDOMLY"))
        .isEqualTo(new Distribution.RoundRobin());
    assertThat(distribution("(a int)")).isEqualTo(new Distribution.RoundRobin());
  }

  @Test
  void createTableKeepsTypesAndNullness() {
    fixture.bind(
        "create table if not exists public.x (a character varying(3) not null, b decimal(5));");
    assertThat(fixture.table("x").columns())
        .containsExactly(
            new ColumnDefinition("a", new SqlType(TypeKind.VARCHAR, 3, 0), true)
                .withNotNull("x_a_not_null"),
            new ColumnDefinition("b", SqlType.numeric(5, 0), false));
  }

  @Test
  void insertCastsEachValueAndFillsTheRestWithNull() {
    Plan.Insert insert =
        (Plan.Insert) fixture.plan("INSERT INTO u (note, i) VALUES ('a', '7'), (DEFAULT, 8.0)");
    Plan.Project widened = (Plan.Project) insert.input();
    assertThat(widened.assignments().get(1).value())
        .isEqualTo(new Expr.Literal(SqlType.BIGINT, null));
    assertThat(((Plan.Values) widened.input()).rows())
        .containsExactly(
            List.of(new Expr.Literal(SqlType.TEXT, "a"), new Expr.Literal(SqlType.INTEGER, 7L)),
            List.of(new Expr.Literal(SqlType.TEXT, null), new Expr.Literal(SqlType.INTEGER, 8L)));
  }

  @Test
  void createTableAsKeepsOnlyDeclaredModifiers() {
    fixture.bind(
        """
        CREATE TABLE x AS
        WITH w AS (SELECT n, 1::numeric(5,1) a, i::numeric(6,1) b, 1.5 c, coalesce(n, 0) d FROM t)
        SELECT *, n e FROM w UNION ALL SELECT *, 1.25 FROM w
        """);
    assertThat(fixture.table("x").columns())
        .extracting(column -> column.type().toString())
        .containsExactly(
            "numeric(10,2)", "numeric(5,1)", "numeric(6,1)", "numeric", "numeric", "numeric");
  }

  @Test
  void insertReturnsRows() {
    Statement.Run run =
        (Statement.Run) fixture.bind("INSERT INTO u SELECT '1' RETURNING u.i + 1 AS next");
    assertThat(run.command()).isEqualTo("INSERT");
    assertThat(((Plan.Output) run.plan()).names()).containsExactly("next");
    assertThat(((Plan.Insert) Plans.preorder(run.plan()).get(2)).returning()).isTrue();
  }

  @Test
  void copyPassesItsOptionsOn() {
    Plan.Export export =
        (Plan.Export)
            fixture.plan("COPY u (note, i) TO 'd' WITH (FORMAT Parquet, PARTITION_BY (i), HEADER)");
    assertThat(export.names()).containsExactly("note", "i");
    assertThat(export.target().options()).isEqualTo(Map.of("format", "parquet", "header", "true"));
    assertThat(export.target().partitionOrdinals()).containsExactly(1);
    Plan load = fixture.plan("COPY u (note) FROM 'f' CSV HEADER DELIMITER AS ';' NULL 'NA'");
    FileSet file = (FileSet) ((Plan.Scan) Plans.preorder(load).getLast()).relation();
    assertThat(file.options())
        .isEqualTo(Map.of("format", "csv", "header", "true", "delimiter", ";", "null", "NA"));
    assertThat(file.columns()).extracting(ColumnDefinition::name).containsExactly("note");
  }

  @Test
  void aViewListsWhatItNames() {
    fixture.bind("CREATE VIEW a AS SELECT * FROM u");
    fixture.bind("CREATE VIEW b (x) AS WITH t AS (SELECT 1) SELECT i, note FROM a, t -- done");
    assertThat(fixture.view("b").sources())
        .extracting(source -> source.current().name())
        .containsExactly("a");
    assertThat(((Plan.Output) fixture.plan("TABLE b")).names()).containsExactly("x", "note");
  }

  @Test
  void aViewDoesNotChangeWithItsTable() {
    fixture.bind("CREATE VIEW star AS SELECT * FROM u");
    fixture.bind("CREATE VIEW renamed (a, b, c) AS SELECT * FROM u");
    fixture.bind("CREATE OR REPLACE TABLE u (i integer, other bigint, note text)");
    assertThat(fixture.error("TABLE star").state()).isEqualTo(SqlState.INVALID_OBJECT_DEFINITION);
    SluiceException.Report report = fixture.error("TABLE renamed");
    assertThat(report.message())
        .isEqualTo("view \"renamed\" is out of date: \"u\" has no column \"amount\"");
    assertThat(report.offset()).isEqualTo(6);
    assertThat(report.context()).isEqualTo("view \"renamed\"");
  }

  @Test
  void viewsCannotFormACycle() {
    fixture.bind("CREATE VIEW a AS SELECT 1");
    fixture.bind("CREATE VIEW b AS TABLE a");
    assertThat(fixture.error("CREATE OR REPLACE VIEW a AS TABLE b").state())
        .isEqualTo(SqlState.INVALID_OBJECT_DEFINITION);
  }

  @Test
  void bindsSmallStatements() {
    assertThat(assignment("SET Threads = -2"))
        .isEqualTo(new Statement.Assignment(new Statement.Name("threads", 4), List.of("-2")));
    assertThat(assignment("SET threads TO ON").values()).containsExactly("on");
    assertThat(assignment("SET threads TO DEFAULT").values()).isEmpty();
    assertThat(assignment("RESET x").values()).isEmpty();
    assertThat(fixture.bind("SHOW x")).isEqualTo(new Statement.Show(new Statement.Name("x", 5)));
    assertThat(((Statement.Analyze) fixture.bind("ANALYZE")).tables())
        .contains(fixture.table("t"), fixture.table("u"));
    assertThat(fixture.bind("ANALYZE u"))
        .isEqualTo(new Statement.Analyze(List.of(fixture.table("u"))));
    assertThat(fixture.bind("DROP VIEW IF EXISTS v CASCADE"))
        .isEqualTo(new Statement.Define("DROP VIEW", List.of()));
  }

  private Statement.Assignment assignment(String sql) {
    return ((Statement.Configure) fixture.bind(sql)).assignments().getFirst();
  }

  @Test
  void explainTakesOptions() {
    Statement.Explain plain = (Statement.Explain) fixture.bind("EXPLAIN (SELECT 1)");
    assertThat(plain)
        .isEqualTo(
            new Statement.Explain(
                plain.statement(), false, false, true, false, false, Statement.ExplainFormat.TEXT));
    Statement.Explain full =
        (Statement.Explain)
            fixture.bind("EXPLAIN (ANALYZE, COSTS OFF, FORMAT JSON) CREATE TABLE x AS SELECT 1");
    assertThat(full)
        .isEqualTo(
            new Statement.Explain(
                full.statement(), true, false, false, true, true, Statement.ExplainFormat.JSON));
    assertThat(((Statement.Explain) fixture.bind("EXPLAIN PERFORMANCE SELECT 1")).analyze())
        .isTrue();
    assertThat(((Statement.Explain) fixture.bind("EXPLAIN VERBOSE SELECT 1")).verbose()).isTrue();
    assertThat(((Statement.Explain) fixture.bind("EXPLAIN ANALYZE COPY u TO 'f'")).analyze())
        .isTrue();
  }
}
