package io.sluice.planner.estimate;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.NeededColumns;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.hint.Hints;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Estimates any node of a plan, or a new one built from its parts, and remembers the answers. For
/// a distributed plan the figures are totals over all nodes.
public final class Estimator {
  /// Keeps products of estimates finite.
  public static final double MAX_ROWS = 1e30;

  private static final double UNKNOWN_TEXT_BYTES = 24;

  /// Guesses: the rounds of a recursion, and the rows of a function's set.
  private static final double ROUNDS = 10;

  private static final double SET_ROWS = 10;

  private final Plan root;
  private final Statistics statistics;
  private final HintedRows hinted;
  private final Set<Plan> inRoot = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Integer, Plan> definitions = new HashMap<>();
  private final Map<Column, Plan.Scan> scans = new HashMap<>();
  private final Map<Column, Column> copies = new HashMap<>();
  private final IdentityHashMap<Plan, Facts> facts = new IdentityHashMap<>();
  private @Nullable NeededColumns needed;

  /// What has been worked out for one node so far.
  private static final class Facts {
    final int id;
    final Map<Column, ColumnEstimate> columns = new HashMap<>();
    double rows = Double.NaN;
    @Nullable Set<Column> output;

    Facts(int id) {
      this.id = id;
    }
  }

  /// Heeds no hints.
  public Estimator(Plan root, Statistics statistics) {
    this(root, statistics, new Hints());
  }

  public Estimator(Plan root, Statistics statistics, Hints hints) {
    this.root = root;
    hinted = new HintedRows(root, hints);
    this.statistics = statistics;
    for (Plan node : Plans.preorder(root)) {
      inRoot.add(node);
      register(node);
    }
  }

  /// At least one.
  public double rows(Plan node) {
    Facts known = factsOf(node);
    if (Double.isNaN(known.rows)) {
      known.rows = Math.clamp(hinted.correct(node, computeRows(node)), 1, MAX_ROWS);
    }
    return known.rows;
  }

  /// The rows of all the leaves under the node: a measure of the work that it takes.
  public double scannedRows(Plan node) {
    return Plans.preorder(node).stream()
        .filter(Plan.Leaf.class::isInstance)
        .mapToDouble(this::rows)
        .sum();
  }

  public double distinct(Plan node, Column column) {
    return column(node, column).distinct();
  }

  /// Of a node in the root's plan, only the columns that are read above it count.
  public double rowBytes(Plan node) {
    if (needed == null) {
      needed = new NeededColumns(root);
    }
    List<Column> carried = inRoot.contains(node) ? needed.of(node) : node.output();
    return carried.stream().mapToDouble(this::bytes).sum();
  }

  public ColumnEstimate column(Plan node, Column column) {
    Facts known = factsOf(node);
    ColumnEstimate estimate = known.columns.get(column);
    if (estimate == null) {
      estimate = outputs(node, column) ? computeColumn(node, column) : unknown(node);
      estimate = estimate.among(rows(node));
      known.columns.put(column, estimate);
    }
    return estimate;
  }

  /// How many different combinations of the columns the node puts out.
  public double groups(Plan node, List<Column> keys) {
    return ColumnEstimate.combinations(
        keys.stream().map(key -> column(node, key)).toList(), rows(node));
  }

  private void register(Plan node) {
    switch (node) {
      case Plan.With with -> definitions.put(with.cteId(), with.definition());
      case Plan.Recursive recursive -> definitions.put(recursive.cteId(), recursive.seed());
      case Plan.Scan scan -> scan.output().forEach(column -> scans.put(column, scan));
      case Plan.CteScan scan -> registerCopies(scan.output(), scan.sources());
      case Plan.UnionAll union -> registerCopies(union.output(), union.sources().getFirst());
      case Plan.Project project -> {
        for (Plan.Assignment assignment : project.assignments()) {
          if (assignment.value() instanceof Expr.ColumnRef(var source)) {
            registerCopies(List.of(assignment.column()), List.of(source));
          }
        }
      }
      default -> {}
    }
  }

  private void registerCopies(List<Column> columns, List<Column> sources) {
    for (int i = 0; i < columns.size(); i++) {
      if (!columns.get(i).equals(sources.get(i))) {
        copies.put(columns.get(i), sources.get(i));
      }
    }
  }

  public double bytes(Column column) {
    if (column.type().lanes() > 0) {
      return Long.BYTES * column.type().lanes();
    }
    Plan.Scan scan = scans.get(column);
    if (scan != null && scan.relation() instanceof TableDefinition table) {
      return Integer.BYTES + statistics.column(table, ordinal(scan, column)).averageBytes();
    }
    Column source = copies.get(column);
    return source == null ? UNKNOWN_TEXT_BYTES : bytes(source);
  }

  private double computeRows(Plan node) {
    return switch (node) {
      case Plan.Recursive recursive -> {
        register(recursive);
        yield rows(recursive.seed())
            + ROUNDS * Math.min(rows(recursive.step()), ROUNDS * rows(recursive.seed()));
      }
      case Plan.WorkScan scan -> ROUNDS * rows(requireNonNull(definitions.get(scan.cteId())));
      case Plan.Expand expand -> SET_ROWS * rows(expand.input());
      case Plan.Scan scan ->
          switch (scan.relation()) {
            case TableDefinition table -> statistics.rowCount(table);
            case FileSet files -> files.estimatedRows();
          };
      case Plan.Series series -> series.rowCount();
      case Plan.Values values -> values.rows().size();
      case Plan.CteScan scan -> rows(definition(scan));
      case Plan.Filter(var input, var predicate) -> rows(input) * selectivity(input).of(predicate);
      case Plan.Join join -> new JoinEstimate(join, this).rows();
      case Plan.Aggregate aggregate -> groups(aggregate.input(), aggregate.keys());
      case Plan.Sort(var input, _, var limit) -> Math.min(rows(input), (double) limit);
      case Plan.Limit(var input, var count, var offset) ->
          Math.min(rows(input) - (double) offset, (double) count);
      case Plan.UnionAll union -> union.inputs().stream().mapToDouble(this::rows).sum();
      case Plan.With with -> {
        register(with);
        yield rows(with.body());
      }
      case Plan.Unary unary -> rows(unary.input());
    };
  }

  private ColumnEstimate computeColumn(Plan node, Column column) {
    return switch (node) {
      case Plan.Recursive _, Plan.WorkScan _ -> unknown(node);
      case Plan.Scan scan -> ofScan(scan, column);
      case Plan.Series(_, var start, var stop, _) ->
          new ColumnEstimate(
              rows(node),
              rows(node),
              0,
              (double) Math.min(start, stop),
              (double) Math.max(start, stop),
              true,
              origin(node));
      case Plan.Values _ -> ColumnEstimate.counted(rows(node), origin(node));
      case Plan.CteScan scan ->
          column(definition(scan), scan.sources().get(scan.output().indexOf(column)));
      case Plan.Filter filter -> ofFilter(filter, column);
      case Plan.Project project ->
          ofExpr(
              project.input(), project.assignments().get(project.output().indexOf(column)).value());
      case Plan.Join join -> new JoinEstimate(join, this).column(column);
      case Plan.Aggregate aggregate ->
          aggregate.keys().contains(column) ? column(aggregate.input(), column) : unknown(node);
      case Plan.RowNumber numbered when numbered.column().equals(column) ->
          ColumnEstimate.counted(rows(node), origin(node));
      case Plan.UnionAll union -> ofUnion(union, union.output().indexOf(column));
      case Plan.With with -> {
        register(with);
        yield column(with.body(), column);
      }
      case Plan.Unary unary ->
          outputs(unary.input(), column) ? column(unary.input(), column) : unknown(node);
    };
  }

  private ColumnEstimate ofScan(Plan.Scan scan, Column column) {
    if (ordinal(scan, column) == Plan.NODE_ID) {
      return unknown(scan);
    }
    if (ordinal(scan, column) == Plan.ROW_ID) {
      return ColumnEstimate.counted(rows(scan), origin(scan));
    }
    int ordinal = ordinal(scan, column);
    FileSet.ColumnOutline known =
        switch (scan.relation()) {
          case FileSet files -> files.outlines().get(ordinal);
          case TableDefinition table -> outline(statistics.column(table, ordinal));
        };
    if (known == null) {
      return unknown(scan);
    }
    double distinct = Math.clamp(known.distinctCount(), 1, rows(scan));
    return new ColumnEstimate(
        distinct, distinct, known.nullFraction(), known.min(), known.max(), true, origin(scan));
  }

  private static FileSet.ColumnOutline outline(Statistics.ColumnStatistics measured) {
    return new FileSet.ColumnOutline(
        measured.distinctCount(),
        measured.nullFraction(),
        ColumnEstimate.position(measured.min()),
        ColumnEstimate.position(measured.max()));
  }

  private ColumnEstimate ofFilter(Plan.Filter filter, Column column) {
    List<Expr> own =
        Exprs.conjuncts(filter.predicate()).stream()
            .filter(term -> Exprs.columns(term).equals(Set.of(column)))
            .toList();
    double fraction = selectivity(filter.input()).ofAll(own);
    return column(filter.input(), column)
        .narrowed(fraction)
        .thinned(rows(filter.input()) * fraction, rows(filter));
  }

  private ColumnEstimate ofExpr(Plan input, Expr value) {
    if (value instanceof Expr.ColumnRef(var source)) {
      return column(input, source);
    }
    if (Exprs.isVolatile(value)) {
      return unknown(input);
    }
    if (value.type().kind() == TypeKind.BOOLEAN) {
      return ColumnEstimate.counted(2, origin(input));
    }
    if (value instanceof Expr.Case(var branches, var otherwise)) {
      double results =
          branches.stream().mapToDouble(when -> ofExpr(input, when.result()).distinct()).sum();
      return ColumnEstimate.counted(results + ofExpr(input, otherwise).distinct(), origin(input));
    }
    List<Column> sources = List.copyOf(Exprs.columns(value));
    return sources.size() == 1
        ? column(input, sources.getFirst()).withoutBounds()
        : ColumnEstimate.counted(groups(input, sources), origin(input));
  }

  /// Branches are taken to overlap by half.
  private ColumnEstimate ofUnion(Plan.UnionAll union, int position) {
    double total = 0;
    double largest = 0;
    for (int i = 0; i < union.inputs().size(); i++) {
      ColumnEstimate branch = column(union.inputs().get(i), union.sources().get(i).get(position));
      if (!branch.isMeasured()) {
        return unknown(union);
      }
      total += branch.distinct();
      largest = Math.max(largest, branch.distinct());
    }
    return ColumnEstimate.counted((total + largest) / 2, origin(union));
  }

  boolean outputs(Plan node, Column column) {
    Facts known = factsOf(node);
    if (known.output == null) {
      known.output = new HashSet<>(node.output());
    }
    return known.output.contains(column);
  }

  ColumnEstimate.Origin origin(Plan node) {
    return new ColumnEstimate.Origin(factsOf(node).id, rows(node));
  }

  private ColumnEstimate unknown(Plan node) {
    return ColumnEstimate.unknown(origin(node));
  }

  private Selectivity selectivity(Plan input) {
    return new Selectivity(column -> column(input, column));
  }

  private Plan definition(Plan.CteScan scan) {
    return requireNonNull(definitions.get(scan.cteId()), scan.name());
  }

  private Facts factsOf(Plan node) {
    Facts known = facts.get(node);
    if (known == null) {
      known = new Facts(facts.size());
      facts.put(node, known);
    }
    return known;
  }

  private static int ordinal(Plan.Scan scan, Column column) {
    return scan.ordinals().get(scan.output().indexOf(column));
  }
}
