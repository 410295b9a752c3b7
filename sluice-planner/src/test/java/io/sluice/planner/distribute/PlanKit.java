package io.sluice.planner.distribute;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileVersion;
import io.sluice.plan.catalog.Relation;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/// Builds plans over tables of three `bigint` columns, and stands in for the catalogs.
public final class PlanKit implements Statistics, FunctionCatalog {
  public static final Distribution HASH_A = new Distribution.Hash(List.of(0));
  public static final Distribution HASH_AB = new Distribution.Hash(List.of(0, 1));
  public static final Distribution HASH_BA = new Distribution.Hash(List.of(1, 0));
  public static final Distribution ROUND_ROBIN = new Distribution.RoundRobin();
  public static final Distribution REPLICATION = new Distribution.Replication();

  private static final List<ColumnDefinition> COLUMNS =
      List.of("a", "b", "c").stream()
          .map(name -> new ColumnDefinition(name, SqlType.BIGINT, false))
          .toList();

  public final Ids ids = new Ids();
  private final List<Long> rowCounts = new ArrayList<>();

  public TableDefinition table(String name, Distribution distribution, long rows) {
    rowCounts.add(rows);
    return new TableDefinition(rowCounts.size() - 1, name, COLUMNS, distribution);
  }

  public Plan scan(String name, Distribution distribution, long rows) {
    return scan(table(name, distribution, rows));
  }

  public Plan file(long rows) {
    return scan(
        new FileSet(
            "f", FileFormat.CSV, List.of(new FileVersion("f", 0, "")), Map.of(), COLUMNS, rows));
  }

  private Plan scan(Relation relation) {
    List<Column> output = COLUMNS.stream().map(column -> newColumn(column.name())).toList();
    return new Plan.Scan(relation, relation.name(), output, List.of(0, 1, 2));
  }

  public Plan series(long count) {
    return new Plan.Series(newColumn("i"), 1, count, 1);
  }

  public Column newColumn(String name) {
    return ids.newColumn(name, SqlType.BIGINT);
  }

  public static Column column(Plan plan, int position) {
    return plan.output().get(position);
  }

  public static Plan.JoinKey key(Plan left, int leftPosition, Plan right, int rightPosition) {
    return new Plan.JoinKey(column(left, leftPosition), column(right, rightPosition), false);
  }

  public Plan.Join join(JoinKind kind, Plan left, Plan right, Plan.JoinKey... keys) {
    boolean hasMark = kind == JoinKind.MARK || kind == JoinKind.NULL_AWARE_MARK;
    return new Plan.Join(
        kind, left, right, List.of(keys), Expr.TRUE, hasMark ? newColumn("mark") : null);
  }

  /// Counts the rows of each group.
  public Plan.Aggregate count(Plan input, Column... keys) {
    FunctionId count = new FunctionId("count", List.of());
    AggregateCall call =
        new AggregateCall(
            newColumn("count"), count, List.of(), false, null, List.of(), List.of(), Position.NONE);
    return new Plan.Aggregate(input, List.of(keys), List.of(call), Plan.Phase.SINGLE);
  }

  public Plan project(Plan input, Expr... values) {
    return new Plan.Project(
        input,
        Arrays.stream(values)
            .map(value -> new Plan.Assignment(ids.newColumn("x", value.type()), value))
            .toList());
  }

  public static Expr call(Volatility volatility, Column argument) {
    FunctionId function = new FunctionId("f", List.of(TypeKind.BIGINT));
    return new Expr.Call(
        function, List.of(argument.ref()), SqlType.BIGINT, volatility, Position.NONE);
  }

  public static Plan.Sort sort(Plan input, long limit) {
    List<SortKey> keys =
        input.output().stream().map(column -> new SortKey(column, false, true)).toList();
    return new Plan.Sort(input, keys, limit);
  }

  /// Appends as many first columns as all the inputs have.
  public Plan union(Plan... inputs) {
    int width = Arrays.stream(inputs).mapToInt(input -> input.output().size()).min().orElseThrow();
    return new Plan.UnionAll(
        List.of(inputs),
        Arrays.stream(inputs).map(input -> input.output().subList(0, width)).toList(),
        IntStream.range(0, width).mapToObj(_ -> newColumn("u")).toList());
  }

  public Plan cteScan(int cteId, Plan definition) {
    List<Column> output = definition.output().stream().map(_ -> newColumn("w")).toList();
    return new Plan.CteScan(cteId, "w", output, definition.output());
  }

  public static Plan with(int cteId, Site site, Plan definition, Plan body) {
    return new Plan.With(cteId, "w", Plan.Materialization.ALWAYS, site, definition, body);
  }

  public Plan insert(Plan input, Distribution target, boolean returning) {
    List<Column> columns =
        IntStream.range(0, 3).mapToObj(i -> column(input, i % input.output().size())).toList();
    return new Plan.Insert(input, table("target", target, 0), columns, returning);
  }

  public static Plan output(Plan input) {
    return new Plan.Output(
        input, input.output(), input.output().stream().map(Column::name).toList());
  }

  @Override
  public long rowCount(TableDefinition table) {
    return rowCounts.get((int) table.id());
  }

  /// Columns `a` and `b` are unique, and `c` has ten values.
  @Override
  public ColumnStatistics column(TableDefinition table, int ordinal) {
    return new ColumnStatistics(ordinal == 2 ? 10 : rowCount(table), 0, 8, null, null);
  }

  @Override
  public List<Signature> overloads(String name) {
    return List.of();
  }

  @Override
  public Optional<Expr.Literal> evaluate(Expr constant) {
    return Optional.empty();
  }

  @Override
  public List<SqlType> stateTypes(FunctionId aggregate, List<SqlType> argumentTypes) {
    return List.of(SqlType.BIGINT);
  }
}
