package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.NodeShare;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.system.InformationSchema;
import io.sluice.sql.type.Operand;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The functions and the view that show how tables are spread over the data nodes. Most become
/// lists of values, made from the statement's own snapshot.
final class Skewness {
  static final Set<String> FUNCTIONS = Set.of("table_skewness", "table_distribution");

  private static final SqlType RATIO = SqlType.numeric(10, 3);
  private static final SqlType SIZE = SqlType.numeric(18, 0);

  static final ViewDefinition VIEW =
      new ViewDefinition(
          Schemas.SYSTEM,
          "pgxc_get_table_skewness",
          List.of(
              column("schemaname", SqlType.TEXT),
              column("tablename", SqlType.TEXT),
              column("totalsize", SqlType.BIGINT),
              column("avgsize", SIZE),
              column("maxratio", RATIO),
              column("minratio", RATIO),
              column("skewsize", SqlType.BIGINT),
              column("skewratio", RATIO),
              column("skewstddev", SIZE)),
          "",
          List.of(),
          List.of());

  private static final List<ColumnDefinition> DISTRIBUTION =
      List.of(
          column("schemaname", SqlType.TEXT),
          column("tablename", SqlType.TEXT),
          column("nodename", SqlType.TEXT),
          column("dnsize", SqlType.BIGINT));

  private static final List<ColumnDefinition> ROWS_PER_NODE =
      List.of(
          column("dnname", SqlType.TEXT), column("num", SqlType.BIGINT), column("ratio", RATIO));

  /// Reads each row's node from `placed`, and all nodes from `nodes`.
  private static final String ROWS_IF_HASHED =
      """
      SELECT seqnum, num,
        CAST(100.0 * num / greatest(pg_catalog.sum(num) OVER (), 1) AS numeric(10, 3)) AS ratio
      FROM (SELECT seqnum, coalesce(num, 0) AS num
        FROM nodes
        LEFT JOIN (SELECT node, pg_catalog.count(*) AS num FROM placed GROUP BY node) AS counts
          ON node = seqnum) AS spread
      ORDER BY num DESC, seqnum
      """;

  private final Context context;
  private final int offset;

  Skewness(Context context, int offset) {
    this.context = context;
    this.offset = offset;
  }

  /// The columns have their names.
  Plan call(String function, List<Operand> arguments) {
    boolean isSkewness = function.equals("table_skewness");
    SessionFunctions.check(
        arguments.size() == 2 || arguments.size() == (isSkewness ? 1 : 0),
        function,
        arguments,
        offset);
    List<String> texts = new ArrayList<>();
    while (texts.size() < arguments.size()) {
      Object text =
          new SessionFunctions(context)
              .constant(function, arguments, texts.size(), SqlType.TEXT, offset);
      if (text == null) {
        throw Errors.at(offset, SqlState.NULL_VALUE_NOT_ALLOWED, "a name cannot be NULL");
      }
      texts.add((String) text);
    }
    if (!isSkewness) {
      List<Name> name = texts.stream().map(text -> new Name(text, true, offset)).toList();
      return distribution(name.isEmpty() ? tables() : List.of(table(name)));
    }
    TableDefinition table = table(Parser.qualifiedName(texts.getFirst(), offset));
    return texts.size() == 1
        ? rowsPerNode(table)
        : rowsIfHashed(table, Parser.names(texts.getLast(), offset));
  }

  /// Leaves out replicated tables, which cannot be skewed.
  Plan view() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (TableDefinition table : tables()) {
      if (!(table.distribution() instanceof Distribution.Replication)) {
        rows.add(summary(table));
      }
    }
    Plan.Values values = values(VIEW.columns(), rows);
    return Intrinsics.systemView(VIEW.name(), values.output(), values.rows());
  }

  private List<@Nullable Object> summary(TableDefinition table) {
    long[] sizes = context.catalog.shares(table).stream().mapToLong(NodeShare::bytes).toArray();
    LongSummaryStatistics all = Arrays.stream(sizes).summaryStatistics();
    double mean = all.getAverage();
    double squares = Arrays.stream(sizes).mapToDouble(size -> (size - mean) * (size - mean)).sum();
    long skew = all.getMax() - all.getMin();
    return Arrays.<@Nullable Object>asList(
        table.schema(),
        table.name(),
        all.getSum(),
        BigDecimal.valueOf(Math.round(mean)),
        ratio(all.getMax(), mean),
        ratio(all.getMin(), mean),
        skew,
        ratio(skew, mean),
        BigDecimal.valueOf(Math.round(Math.sqrt(squares / Math.max(sizes.length - 1, 1)))));
  }

  private Plan distribution(List<TableDefinition> tables) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (TableDefinition table : tables) {
      int node = 0;
      for (NodeShare share : context.catalog.shares(table)) {
        rows.add(
            Arrays.<@Nullable Object>asList(
                table.schema(), table.name(), context.catalog.nodeName(node++), share.bytes()));
      }
    }
    return values(DISTRIBUTION, rows);
  }

  /// The fullest node comes first.
  private Plan rowsPerNode(TableDefinition table) {
    List<Long> counts = context.catalog.shares(table).stream().map(NodeShare::rowCount).toList();
    long total = Math.max(counts.stream().mapToLong(Long::longValue).sum(), 1);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int node :
        IntStream.range(0, counts.size())
            .boxed()
            .sorted(Comparator.<Integer, Long>comparing(counts::get).reversed())
            .toList()) {
      long count = counts.get(node);
      rows.add(
          Arrays.<@Nullable Object>asList(
              context.catalog.nodeName(node), count, ratio(100 * count, (double) total)));
    }
    return values(ROWS_PER_NODE, rows);
  }

  private Plan rowsIfHashed(TableDefinition table, List<Name> keys) {
    long nodeCount = context.catalog.shares(table).size();
    Rows rows = new Relations(context).scan(table, table.name());
    List<Operand> arguments = new ArrayList<>();
    arguments.add(new Operand(new Expr.Literal(SqlType.INTEGER, nodeCount), offset));
    for (int ordinal :
        ColumnLists.ordinals(keys, table.columnNames(), "relation \"" + table.name() + "\"")) {
      arguments.add(new Operand(rows.columns().get(ordinal).ref(), offset));
    }
    Expr node = context.overloads.function("node of row", arguments, offset).call();
    Cte placed = cte("placed", Projection.of(context, rows.plan(), List.of(node), List.of("node")));
    Column number = context.ids.newColumn("seqnum", SqlType.INTEGER);
    Cte nodes = cte("nodes", new Plan.Series(number, 0, nodeCount - 1, 1));
    Scope scope = Scope.empty(context).with(placed).with(nodes);
    BoundQuery query =
        new QueryBinder(context).bind(Parser.viewQuery(ROWS_IF_HASHED, offset), scope);
    return Cte.define(List.of(placed, nodes), query.plan());
  }

  private Cte cte(String name, Plan definition) {
    List<String> columns = definition.output().stream().map(Column::name).toList();
    return new Cte(
        context.ids.newCteId(), name, Plan.Materialization.DEFAULT, definition, columns, 1, true);
  }

  private TableDefinition table(List<Name> name) {
    RelationNames names = new RelationNames(context.catalog);
    Definition relation = names.find(name).orElseThrow(() -> names.missing(name, List.of()));
    RelationNames.requireKind(relation, "table", offset);
    Permissions.of(context.catalog).require(relation, offset, Privilege.SELECT);
    return (TableDefinition) relation;
  }

  private List<TableDefinition> tables() {
    return InformationSchema.visible(context.catalog)
        .filter(TableDefinition.class::isInstance)
        .map(TableDefinition.class::cast)
        .filter(table -> context.catalog.rights().has(Privilege.SELECT, table.fullName()))
        .toList();
  }

  private Plan.Values values(List<ColumnDefinition> columns, List<List<@Nullable Object>> rows) {
    context.grow(rows.size(), offset);
    List<List<Expr>> literals = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      literals.add(
          IntStream.range(0, row.size())
              .<Expr>mapToObj(i -> new Expr.Literal(columns.get(i).type(), row.get(i)))
              .toList());
    }
    return new Plan.Values(
        columns.stream().map(each -> context.ids.newColumn(each.name(), each.type())).toList(),
        literals);
  }

  /// Null for a table without rows.
  private static @Nullable BigDecimal ratio(long part, double whole) {
    return whole == 0
        ? null
        : BigDecimal.valueOf(part)
            .divide(BigDecimal.valueOf(whole), RATIO.scale(), RoundingMode.HALF_UP);
  }

  private static ColumnDefinition column(String name, SqlType type) {
    return new ColumnDefinition(name, type, false);
  }
}
