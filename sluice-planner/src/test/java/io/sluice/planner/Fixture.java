package io.sluice.planner;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Statement;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import io.sluice.plan.hint.Hints;
import io.sluice.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Tables of three integer columns `a`, `b` and `c`, with the few functions that tests need.
final class Fixture implements Catalog, Statistics, FunctionCatalog {
  private static final List<ColumnDefinition> COLUMNS =
      List.of("a", "b", "c").stream()
          .map(name -> new ColumnDefinition(name, SqlType.INTEGER, false))
          .toList();

  private final Map<String, TableDefinition> tables = new LinkedHashMap<>();
  private final List<long[]> counts = new ArrayList<>();

  /// Each column holds the values from 1 to its count of distinct ones.
  Fixture table(String name, long rows, long distinctA, long distinctB, long distinctC) {
    tables.put(
        name, new TableDefinition(counts.size(), name, COLUMNS, new Distribution.RoundRobin()));
    counts.add(new long[] {distinctA, distinctB, distinctC, rows});
    return this;
  }

  Plan bind(String sql, Ids ids) {
    return ((Statement.Run) Sql.bind(sql, List.of(), this, null, this, ids)).plan();
  }

  Plan optimize(String sql) {
    Ids ids = new Ids();
    return optimize(bind(sql, ids), ids, Set.of());
  }

  Plan optimize(Plan bound, Ids ids, Set<String> disabled) {
    Tuning tuning = Tuning.of(1, true, disabled.toArray(String[]::new));
    return Planner.optimize(bound, new Planning(this, this, ids, tuning, new Hints()), () -> {});
  }

  /// The optimized plan on one line, as in `INNER(Filter(r), s)`, without its root and projections.
  String shape(String sql) {
    return shape(optimize(sql).inputs().getFirst());
  }

  private static String shape(Plan node) {
    String inputs = node.inputs().stream().map(Fixture::shape).collect(Collectors.joining(", "));
    return switch (node) {
      case Plan.Scan scan -> scan.relation().name();
      case Plan.Project _ -> inputs;
      case Plan.Join join -> join.kind() + "(" + inputs + ")";
      case Plan.Sort sort when sort.limit() != Plan.UNLIMITED ->
          "Top" + sort.limit() + "(" + inputs + ")";
      case Plan.Leaf _ -> node.getClass().getSimpleName();
      default -> node.getClass().getSimpleName() + "(" + inputs + ")";
    };
  }

  <T extends Plan> List<T> nodes(String sql, Class<T> type) {
    return Plans.preorder(optimize(sql)).stream().filter(type::isInstance).map(type::cast).toList();
  }

  @Override
  public Optional<Definition> relation(RelationName name) {
    return Optional.ofNullable(tables.get(name.name()));
  }

  @Override
  public Collection<Definition> relations() {
    return List.copyOf(tables.values());
  }

  @Override
  public long newTableId() {
    return tables.size();
  }

  @Override
  public long rowCount(TableDefinition table) {
    return counts.get((int) table.id())[3];
  }

  @Override
  public ColumnStatistics column(TableDefinition table, int ordinal) {
    long distinct = counts.get((int) table.id())[ordinal];
    return new ColumnStatistics((double) distinct, 0, 4, 1L, distinct);
  }

  @Override
  public List<Signature> overloads(String name) {
    TypeKind small = TypeKind.INTEGER;
    TypeKind big = TypeKind.BIGINT;
    return switch (name) {
      case "+", "-", "*", "/" ->
          List.of(
              scalar(name, Volatility.IMMUTABLE, small, small, small),
              scalar(name, Volatility.IMMUTABLE, big, big, big));
      case "dice" -> List.of(scalar(name, Volatility.VOLATILE, small));
      case "rank", "row_number" ->
          List.of(
              new Signature(
                  new FunctionId(name, List.of()),
                  FunctionKind.WINDOW,
                  false,
                  Volatility.IMMUTABLE,
                  _ -> SqlType.BIGINT));
      case "count" -> List.of(aggregate(name, big), aggregate(name, big, TypeKind.UNKNOWN));
      case "sum" -> List.of(aggregate(name, big, small), aggregate(name, big, big));
      case "min", "max" -> List.of(aggregate(name, small, small), aggregate(name, big, big));
      case "avg" -> List.of(aggregate(name, big, small));
      default -> List.of();
    };
  }

  @Override
  public Optional<Expr.Literal> evaluate(Expr constant) {
    return Optional.of(
        new Expr.Literal(constant.type(), new Interpreter(Map.of()).value(constant, Map.of())));
  }

  @Override
  public List<SqlType> stateTypes(FunctionId aggregate, List<SqlType> argumentTypes) {
    throw new UnsupportedOperationException("only the distributor splits aggregates into phases");
  }

  private static Signature scalar(
      String name, Volatility volatility, TypeKind result, TypeKind... parameters) {
    return new Signature(
        new FunctionId(name, List.of(parameters)),
        FunctionKind.SCALAR,
        false,
        volatility,
        _ -> SqlType.of(result));
  }

  private static Signature aggregate(String name, TypeKind result, TypeKind... parameters) {
    return new Signature(
        new FunctionId(name, List.of(parameters)),
        FunctionKind.AGGREGATE,
        false,
        Volatility.IMMUTABLE,
        _ -> SqlType.of(result));
  }
}
