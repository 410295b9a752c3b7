package io.sluice.planner.distribute;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.vector.Hashes;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Runs a plan on lists of rows, node by node. A plan without streams runs on one node with all the
/// data. Rows lose their order wherever the executor does not promise to keep it.
final class Simulator {
  private static final int TABLE_ROWS = 7;

  private final int nodeCount;
  private final Map<Integer, List<List<Row>>> ctes = new HashMap<>();

  /// The rows that each node stored.
  List<List<List<Long>>> written = List.of();

  /// @param rank its place among the rows of all nodes, or null when they share no order
  private record Row(Map<Column, Long> values, String rank) {
    List<Long> get(List<Column> columns) {
      assertThat(values.keySet()).containsAll(columns);
      return columns.stream().map(values::get).toList();
    }

    Row with(List<Column> columns, List<Long> added) {
      Map<Column, Long> all = new HashMap<>(values);
      IntStream.range(0, columns.size()).forEach(i -> all.put(columns.get(i), added.get(i)));
      return new Row(all, rank);
    }

    Row with(Column column, Long value) {
      return with(List.of(column), Collections.singletonList(value));
    }

    Row ranked(String other) {
      return new Row(values, other);
    }
  }

  private static final Row EMPTY = new Row(Map.of(), null);

  Simulator(int nodeCount) {
    this.nodeCount = nodeCount;
  }

  List<List<Long>> run(Plan root) {
    return run(root, Plans.rootSite(root, nodeCount)).getFirst().stream()
        .map(row -> row.get(root.output()))
        .toList();
  }

  int nodeOf(List<Long> key) {
    return Math.floorMod(Hashes.ofLong(key.hashCode()), nodeCount);
  }

  private List<List<Row>> run(Plan node, Site site) {
    int width = site == Site.ALL_NODES ? nodeCount : 1;
    if (node instanceof Plan.Stream stream) {
      return route(stream.routing(), run(stream.input(), stream.senders()), width);
    }
    if (node instanceof Plan.With with) {
      ctes.put(with.cteId(), run(with.definition(), with.site()));
      return run(with.body(), site);
    }
    List<List<List<Row>>> inputs = node.inputs().stream().map(input -> run(input, site)).toList();
    if (node instanceof Plan.RowNumber numbered) {
      return number(numbered.column(), inputs.getFirst());
    }
    if (node instanceof Plan.Insert insert) {
      written =
          inputs.getFirst().stream()
              .map(rows -> rows.stream().map(row -> row.get(insert.columns())).toList())
              .toList();
    }
    return IntStream.range(0, width)
        .mapToObj(at -> compute(node, at, inputs.stream().map(input -> input.get(at)).toList()))
        .toList();
  }

  private List<Row> compute(Plan node, int at, List<List<Row>> inputs) {
    List<Row> input = inputs.isEmpty() ? List.of() : inputs.getFirst();
    return switch (node) {
      case Plan.Scan scan -> scan(scan, at);
      case Plan.Series series ->
          LongStream.rangeClosed(1, series.stop())
              .mapToObj(i -> EMPTY.with(series.column(), i))
              .toList();
      case Plan.CteScan scan ->
          ctes.get(scan.cteId()).get(at).stream()
              .map(row -> EMPTY.with(scan.output(), row.get(scan.sources())).ranked(row.rank))
              .toList();
      case Plan.Filter filter ->
          input.stream().filter(row -> holds(filter.predicate(), row)).toList();
      case Plan.Project project ->
          input.stream()
              .map(
                  row ->
                      row.with(
                          project.output(),
                          project.assignments().stream()
                              .map(each -> value(each.value(), row))
                              .toList()))
              .toList();
      case Plan.Join join -> join(join, input, inputs.get(1));
      case Plan.Aggregate aggregate -> count(aggregate, input);
      case Plan.Sort sort ->
          input.stream()
              .map(
                  row ->
                      sort.input() instanceof Plan.Stream(_, _, Routing.Range _)
                          ? row
                          : row.ranked(null))
              .sorted(by(sort.keys()))
              .limit(sort.limit())
              .toList();
      case Plan.Limit limit -> input.stream().skip(limit.offset()).limit(limit.count()).toList();
      case Plan.Share(_, var keys) ->
          IntStream.range(0, input.size())
              .filter(i -> at == (keys.isEmpty() ? i % nodeCount : nodeOf(input.get(i).get(keys))))
              .mapToObj(i -> input.get(i).ranked(keys.isEmpty() ? rank(i) : null))
              .toList();
      case Plan.UnionAll union -> {
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
          for (Row row : inputs.get(i)) {
            Row renamed = EMPTY.with(union.output(), row.get(union.sources().get(i)));
            rows.add(renamed.ranked(i + Objects.requireNonNullElse(row.rank, "")));
          }
        }
        yield rows;
      }
      case Plan.Insert insert -> insert.returning() ? input : List.of();
      case Plan.Output _ -> input;
      default -> throw new AssertionError(node);
    };
  }

  /// Counts through the rows of all nodes, and leaves each where it is.
  private static List<List<Row>> number(Column column, List<List<Row>> nodes) {
    List<Map.Entry<Integer, Row>> all = new ArrayList<>();
    for (int at = nodes.size() - 1; at >= 0; at--) {
      for (Row row : nodes.get(at)) {
        all.add(Map.entry(at, row));
      }
    }
    if (nodes.size() > 1 && all.stream().allMatch(each -> each.getValue().rank != null)) {
      all.sort(Comparator.comparing(each -> each.getValue().rank));
    }
    List<List<Row>> numbered = nodes.stream().<List<Row>>map(_ -> new ArrayList<>()).toList();
    for (int i = 0; i < all.size(); i++) {
      numbered
          .get(all.get(i).getKey())
          .add(all.get(i).getValue().with(column, i + 1L).ranked(rank(i)));
    }
    return numbered;
  }

  private static String rank(int place) {
    return "%09d".formatted(place);
  }

  private List<Row> scan(Plan.Scan scan, int at) {
    Random random = new Random(Hashes.ofLong(scan.output().getFirst().id()));
    List<Row> rows = new ArrayList<>();
    for (int i = 0, count = random.nextInt(TABLE_ROWS + 1); i < count; i++) {
      List<Long> values =
          random.longs(3, 0, 4).mapToObj(value -> value == 0 ? null : value).toList();
      int owner =
          switch (scan.relation()) {
            case TableDefinition(_, _, _, _, Distribution.Hash(var key), _, _, _) ->
                nodeOf(key.stream().map(values::get).toList());
            case TableDefinition(_, _, _, _, Distribution.RoundRobin _, _, _, _) -> i % nodeCount;
            default -> at;
          };
      if (owner == at) {
        rows.add(EMPTY.with(scan.output(), values).ranked("" + i));
      }
    }
    return rows;
  }

  private List<List<Row>> route(Routing routing, List<List<Row>> senders, int width) {
    if (routing instanceof JoinRouting ofJoin) {
      return switch (ofJoin.planned()) {
        case STAY -> senders;
        case REDISTRIBUTE -> route(new Routing.Redistribute(ofJoin.keys()), senders, width);
        case BROADCAST -> route(new Routing.Broadcast(), senders, width);
      };
    }
    List<Row> rows = new ArrayList<>(senders.reversed().stream().flatMap(List::stream).toList());
    if (routing instanceof Routing.Gather(var keys) && !keys.isEmpty()) {
      senders.forEach(sent -> assertThat(sent).isSortedAccordingTo(by(keys)));
      rows.sort(by(keys));
    } else if (routing instanceof Routing.Range(var keys)) {
      rows.sort(by(keys));
    } else if (senders.size() > 1 && rows.stream().allMatch(row -> row.rank != null)) {
      rows.sort(Comparator.comparing(Row::rank));
    }
    boolean keepsPlaces = routing instanceof Routing.RoundRobin || routing instanceof Routing.Range;
    List<List<Row>> received = new ArrayList<>();
    for (int at = 0; at < width; at++) {
      List<Row> own = new ArrayList<>();
      for (int i = 0; i < rows.size(); i++) {
        if (arrives(routing, rows, i, at)) {
          own.add(rows.get(i).ranked(keepsPlaces ? rank(i) : null));
        }
      }
      received.add(width == 1 || keepsPlaces ? own : own.reversed());
    }
    return received;
  }

  private boolean arrives(Routing routing, List<Row> rows, int index, int at) {
    Row row = rows.get(index);
    return switch (routing) {
      case Routing.Redistribute(var keys) -> nodeOf(row.get(keys)) == at;
      case Routing.NullsStay(var key) ->
          (row.values.get(key) == null ? index % nodeCount : nodeOf(row.get(List.of(key)))) == at;
      case Routing.NullAware(var key) ->
          nodeOf(row.get(List.of(key))) == at
              || index == 0
              || index == first(rows, other -> other.values.get(key) == null);
      case Routing.RoundRobin _ -> index % nodeCount == at;
      case Routing.Range(var keys) ->
          first(rows, other -> by(keys).compare(other, row) == 0) * nodeCount / rows.size() == at;
      default -> true;
    };
  }

  private static int first(List<Row> rows, Predicate<Row> test) {
    return IntStream.range(0, rows.size())
        .filter(i -> test.test(rows.get(i)))
        .findFirst()
        .orElse(-1);
  }

  private static List<Row> join(Plan.Join join, List<Row> lefts, List<Row> rights) {
    List<Column> leftColumns = join.left().output();
    List<Column> rightColumns = join.right().output();
    List<Row> rows = new ArrayList<>();
    BitSet matchedRights = new BitSet();
    for (Row left : lefts) {
      List<Row> pairs = new ArrayList<>();
      boolean isUnknown = false;
      for (int i = 0; i < rights.size(); i++) {
        Row pair = left.with(rightColumns, rights.get(i).get(rightColumns));
        if (!holds(join.residual(), pair)) {
          continue;
        }
        if (join.keys().stream().allMatch(key -> areEqual(key, pair))) {
          pairs.add(pair);
          matchedRights.set(i);
        } else {
          Plan.JoinKey last = join.keys().getLast();
          isUnknown |=
              join.keys().stream()
                      .limit(join.keys().size() - 1)
                      .allMatch(key -> areEqual(key, pair))
                  && pair.get(List.of(last.left(), last.right())).contains(null);
        }
      }
      Row padded = left.with(rightColumns, Collections.nCopies(rightColumns.size(), null));
      Long mark = pairs.isEmpty() ? 0L : 1L;
      rows.addAll(
          switch (join.kind()) {
            case INNER, RIGHT -> pairs;
            case LEFT, FULL -> pairs.isEmpty() ? List.of(padded) : pairs;
            // A second match is an error, for which the padded row stands here.
            case SINGLE -> pairs.size() == 1 ? pairs : List.of(padded);
            case SEMI -> pairs.isEmpty() ? List.<Row>of() : List.of(left);
            case ANTI -> pairs.isEmpty() ? List.of(left) : List.<Row>of();
            case NULL_AWARE_ANTI -> pairs.isEmpty() && !isUnknown ? List.of(left) : List.<Row>of();
            case MARK -> List.of(left.with(join.mark(), mark));
            case NULL_AWARE_MARK ->
                List.of(left.with(join.mark(), pairs.isEmpty() && isUnknown ? null : mark));
            case RIGHT_SEMI, RIGHT_ANTI -> List.<Row>of();
          });
    }
    for (int i = 0; i < rights.size(); i++) {
      boolean trails =
          switch (join.kind()) {
            case RIGHT, FULL, RIGHT_ANTI -> !matchedRights.get(i);
            case RIGHT_SEMI -> matchedRights.get(i);
            default -> false;
          };
      if (trails) {
        rows.add(rights.get(i).with(leftColumns, Collections.nCopies(leftColumns.size(), null)));
      }
    }
    return join.kind().keepsLeftOrder()
        ? rows
        : rows.stream().map(row -> row.ranked(null)).toList();
  }

  private static List<Row> count(Plan.Aggregate node, List<Row> input) {
    Map<List<Long>, Long> counts = new LinkedHashMap<>();
    if (node.keys().isEmpty()) {
      counts.put(List.of(), 0L);
    }
    for (Row row : input) {
      long count =
          node.phase() == Plan.Phase.FINAL
              ? row.get(node.calls().getFirst().states()).getFirst()
              : 1;
      counts.merge(row.get(node.keys()), count, Long::sum);
    }
    return counts.entrySet().stream()
        .map(
            group ->
                EMPTY
                    .with(node.keys(), group.getKey())
                    .with(node.output().getLast(), group.getValue()))
        .toList();
  }

  private static boolean areEqual(Plan.JoinKey key, Row pair) {
    Long left = pair.values.get(key.left());
    return Objects.equals(left, pair.values.get(key.right())) && (left != null || key.nullsEqual());
  }

  private static boolean holds(Expr predicate, Row row) {
    if (!(predicate instanceof Expr.Compare compare)) {
      return true;
    }
    Long left = value(compare.left(), row);
    Long right = value(compare.right(), row);
    return left != null && right != null && left <= right;
  }

  private static Long value(Expr expr, Row row) {
    Long input = row.get(List.copyOf(Exprs.columns(expr))).getFirst();
    return expr instanceof Expr.Call && input != null ? Long.valueOf(input % 3 + 1) : input;
  }

  private static Comparator<Row> by(List<SortKey> keys) {
    return keys.stream()
        .map(
            key ->
                Comparator.comparing(
                    (Row row) -> row.values.get(key.column()),
                    Comparator.nullsFirst(Comparator.<Long>naturalOrder())))
        .reduce(Comparator::thenComparing)
        .orElseThrow();
  }
}
