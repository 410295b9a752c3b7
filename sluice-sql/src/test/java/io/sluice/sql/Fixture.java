package io.sluice.sql;

import static io.sluice.data.type.TypeKind.BIGINT;
import static io.sluice.data.type.TypeKind.CHAR;
import static io.sluice.data.type.TypeKind.DATE;
import static io.sluice.data.type.TypeKind.DOUBLE;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.INTERVAL;
import static io.sluice.data.type.TypeKind.NUMERIC;
import static io.sluice.data.type.TypeKind.REAL;
import static io.sluice.data.type.TypeKind.SMALLINT;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.TIMESTAMP;
import static io.sluice.data.type.TypeKind.TIMESTAMPTZ;
import static io.sluice.data.type.TypeKind.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FileCatalog;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileTarget;
import io.sluice.plan.catalog.FileVersion;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A catalog that keeps the tables and views that it binds, with a few functions and one shape of
/// file.
final class Fixture implements Catalog, FileCatalog, FunctionCatalog {
  private final Map<RelationName, Definition> relations = new LinkedHashMap<>();
  private final List<Signature> signatures = new ArrayList<>();
  private long tableIds;

  Fixture() {
    for (TypeKind kind : List.of(SMALLINT, INTEGER, BIGINT, NUMERIC, REAL, DOUBLE)) {
      List.of("+", "-", "*", "/", "%").forEach(symbol -> scalar(symbol, kind, kind, kind));
      scalar("-", kind, kind);
      aggregate("sum", kind.isInteger() ? BIGINT : kind, kind);
      aggregate("avg", kind.isFloat() ? DOUBLE : NUMERIC, kind);
    }
    for (TypeKind kind : List.of(INTEGER, BIGINT, NUMERIC, DOUBLE, TEXT, DATE)) {
      aggregate("min", kind, kind);
      aggregate("max", kind, kind);
    }
    for (String symbol : List.of("+", "-")) {
      scalar(symbol, DATE, DATE, INTEGER);
      scalar(symbol, TIMESTAMP, DATE, INTERVAL);
      scalar(symbol, TIMESTAMP, TIMESTAMP, INTERVAL);
    }
    for (String symbol : List.of("~~", "~~*")) {
      scalar(symbol, TypeKind.BOOLEAN, TEXT, TEXT);
      scalar(symbol, TypeKind.BOOLEAN, CHAR, TEXT);
    }
    for (String name : List.of("||", "like_escape", "btrim", "ltrim", "rtrim")) {
      scalar(name, TEXT, TEXT, TEXT);
    }
    for (String name : List.of("substring", "substr")) {
      scalar(name, TEXT, TEXT, INTEGER);
      scalar(name, TEXT, TEXT, INTEGER, INTEGER);
    }
    for (TypeKind kind : List.of(NUMERIC, DOUBLE)) {
      scalar("^", kind, kind, kind);
      scalar("round", kind, kind);
    }
    scalar("round", NUMERIC, NUMERIC, INTEGER);
    scalar("btrim", TEXT, TEXT);
    scalar("lower", TEXT, TEXT);
    scalar("strpos", INTEGER, TEXT, TEXT);
    scalar("extract", NUMERIC, TEXT, DATE);
    scalar("date_trunc", TIMESTAMP, TEXT, TIMESTAMP);
    scalar("date_trunc", TIMESTAMPTZ, TEXT, TIMESTAMPTZ);
    scalar("now", TIMESTAMPTZ);
    scalar("current_date", DATE);
    scalar("hash", BIGINT, UNKNOWN);
    aggregate("count", BIGINT);
    declare("row_number", FunctionKind.WINDOW, BIGINT);
    declare("generate_series", FunctionKind.SET, BIGINT, BIGINT, BIGINT);
    aggregate("count", BIGINT, UNKNOWN);
    signatures.add(
        new Signature(
            new FunctionId("random", List.of()),
            FunctionKind.SCALAR,
            false,
            Volatility.VOLATILE,
            _ -> SqlType.DOUBLE));
    signatures.add(
        new Signature(
            new FunctionId("greatest", List.of(UNKNOWN)),
            FunctionKind.SCALAR,
            true,
            Volatility.IMMUTABLE,
            arguments -> arguments.getFirst().type()));
  }

  /// With the tables `t`, which has a column of most types, and `u`.
  static Fixture withTables() {
    Fixture fixture = new Fixture();
    fixture.bind(
        """
        CREATE TABLE t (i integer, j integer, b bigint, h smallint, n numeric(10,2), r real,
          f double precision, s text, v varchar(5), c char(3), d date, ts timestamp, ok boolean)
        """);
    fixture.bind("CREATE TABLE u (i integer NOT NULL, amount bigint, note text)");
    return fixture;
  }

  private void scalar(String name, TypeKind result, TypeKind... parameters) {
    declare(name, FunctionKind.SCALAR, result, parameters);
  }

  private void aggregate(String name, TypeKind result, TypeKind... parameters) {
    declare(name, FunctionKind.AGGREGATE, result, parameters);
  }

  private void declare(String name, FunctionKind kind, TypeKind result, TypeKind... parameters) {
    FunctionId id = new FunctionId(name, List.of(parameters));
    signatures.add(new Signature(id, kind, false, Volatility.IMMUTABLE, _ -> SqlType.of(result)));
  }

  /// Also checks that any plan is well formed.
  Statement bind(String sql, Expr.Literal... parameters) {
    Statement statement = Sql.bind(sql, List.of(parameters), this, this, this, new Ids());
    switch (statement) {
      case Statement.Define define -> create(define.edits());
      case Statement.Run(_, Plan plan, List<CatalogEdit> edits, _) -> {
        WellFormed.check(plan);
        create(edits);
      }
      default -> {}
    }
    return statement;
  }

  Plan plan(String sql, Expr.Literal... parameters) {
    return ((Statement.Run) bind(sql, parameters)).plan();
  }

  /// The bound form of an expression over `t`.
  Expr expr(String sql, Expr.Literal... parameters) {
    Plan.Project project =
        (Plan.Project) plan("SELECT " + sql + " FROM t", parameters).inputs().getFirst();
    return project.assignments().getFirst().value();
  }

  SluiceException.Report error(String sql) {
    SluiceException error = catchThrowableOfType(SluiceException.class, () -> bind(sql));
    assertThat(error).as("the error of %.200s", sql).isNotNull();
    return error.report();
  }

  TableDefinition table(String name) {
    return (TableDefinition) relations.get(new RelationName(Schemas.PUBLIC, name));
  }

  ViewDefinition view(String name) {
    return (ViewDefinition) relations.get(new RelationName(Schemas.PUBLIC, name));
  }

  private void create(List<CatalogEdit> edits) {
    for (CatalogEdit edit : edits) {
      if (edit instanceof CatalogEdit.Create(Definition relation)) {
        relations.put(relation.fullName(), relation);
      }
    }
  }

  @Override
  public Optional<Definition> relation(RelationName name) {
    return Optional.ofNullable(relations.get(name));
  }

  @Override
  public Collection<Definition> relations() {
    return List.copyOf(relations.values());
  }

  @Override
  public long newTableId() {
    return tableIds++;
  }

  @Override
  public FileSet describe(String pattern, Map<String, String> options) {
    return describeFor(
        pattern,
        options,
        List.of(
            new ColumnDefinition("ID", SqlType.BIGINT, false),
            new ColumnDefinition("Origin", SqlType.TEXT, false),
            new ColumnDefinition("Tag", SqlType.TEXT, false),
            new ColumnDefinition("TAG", SqlType.TEXT, false)));
  }

  @Override
  public FileSet describeFor(
      String pattern, Map<String, String> options, List<ColumnDefinition> target) {
    if (pattern.startsWith("missing")) {
      throw new SluiceException(SqlState.UNDEFINED_FILE, "no such file");
    }
    return new FileSet(
        pattern, FileFormat.CSV, List.of(new FileVersion(pattern, 0, "")), options, target, 1);
  }

  @Override
  public FileTarget target(
      String path, Map<String, String> options, List<Integer> partitionOrdinals) {
    return new FileTarget(path, FileFormat.CSV, options, partitionOrdinals);
  }

  @Override
  public List<Signature> overloads(String name) {
    return signatures.stream().filter(signature -> signature.id().name().equals(name)).toList();
  }

  /// Knows only sums of integers, and their casts.
  @Override
  public Optional<Expr.Literal> evaluate(Expr constant) {
    boolean isSum = constant instanceof Expr.Call call && call.function().name().equals("+");
    if (constant instanceof Expr.Literal literal) {
      return Optional.of(literal);
    }
    if (!constant.type().kind().isInteger() || !(isSum || constant instanceof Expr.Cast)) {
      return Optional.empty();
    }
    long sum = 0;
    for (Expr term : Exprs.children(constant)) {
      if (!(evaluate(term).map(Expr.Literal::value).orElse(null) instanceof Long value)) {
        return Optional.empty();
      }
      sum += value;
    }
    return Optional.of(new Expr.Literal(constant.type(), sum));
  }

  @Override
  public List<SqlType> stateTypes(FunctionId aggregate, List<SqlType> argumentTypes) {
    throw new AssertionError("the binder has no use for states");
  }
}
