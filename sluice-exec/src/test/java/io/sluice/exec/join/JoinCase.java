package io.sluice.exec.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.RandomRows;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Both sides have the keys, a text and an integer.
final class JoinCase {
  static final List<List<SqlType>> KEY_TYPES =
      List.of(
          List.of(),
          List.of(SqlType.INTEGER),
          List.of(SqlType.BIGINT),
          List.of(SqlType.INTEGER, SqlType.INTEGER),
          List.of(SqlType.BOOLEAN, SqlType.BIGINT),
          List.of(SqlType.TEXT),
          List.of(SqlType.DOUBLE, SqlType.INTEGER),
          List.of(RandomRows.WIDE),
          List.of(SqlType.NUMERIC),
          List.of(SqlType.INTERVAL));

  private final TestTask task;
  private long workMemBytes = Long.MAX_VALUE;
  private WorkArea area;

  final int seed;
  final Random random;
  final List<SqlType> types;
  final List<Column> left;
  final List<Column> right;
  final List<Plan.JoinKey> keys = new ArrayList<>();
  final Plan.Join plan;

  JoinCase(TestTask task, int seed, JoinKind kind, List<SqlType> keyTypes) {
    this(task, seed, kind, keyTypes, true);
  }

  JoinCase(TestTask task, int seed, JoinKind kind, List<SqlType> keyTypes, boolean varies) {
    this.task = task;
    this.seed = seed;
    random = new Random(seed * 7919L);
    types = new ArrayList<>(keyTypes);
    types.addAll(List.of(SqlType.TEXT, SqlType.INTEGER));
    Ids ids = new Ids();
    left = RandomRows.columns(types, ids);
    right = RandomRows.columns(types, ids);
    boolean isNullAware = kind == JoinKind.NULL_AWARE_MARK || kind == JoinKind.NULL_AWARE_ANTI;
    for (int key = 0; key < keyTypes.size(); key++) {
      boolean mayMatchNulls = varies && !(isNullAware && key == keyTypes.size() - 1);
      keys.add(
          new Plan.JoinKey(left.get(key), right.get(key), mayMatchNulls && random.nextInt(3) == 0));
    }
    plan =
        new Plan.Join(
            kind,
            new Plan.Values(left, List.of()),
            new Plan.Values(right, List.of()),
            keys,
            varies && random.nextBoolean()
                ? new Expr.Compare(Comparison.LESS, left.getLast().ref(), right.getLast().ref())
                : Expr.TRUE,
            kind == JoinKind.MARK || kind == JoinKind.NULL_AWARE_MARK
                ? ids.newColumn("mark", SqlType.BOOLEAN)
                : null);
  }

  List<List<Object>> rows(int count, int domain) {
    double nullShare = random.nextInt(2) * (count > 10_000 ? 0.0005 : 0.1);
    return RandomRows.rows(types, count, domain, nullShare, random);
  }

  JoinCase within(long bytes) {
    workMemBytes = bytes;
    return this;
  }

  long spilledBytes() {
    return area.spilledBytes();
  }

  HashJoin build(List<List<Object>> rows, List<Column> output) {
    area = task.newWorkArea(workMemBytes);
    HashJoin join =
        new HashJoin(plan, left, right, output, plan.kind().keepsLeftOrder(), area, task);
    RandomRows.feed(join.buildSink(), RandomRows.chunks(types, rows, random), 2, task);
    return join;
  }

  void check(List<List<Object>> leftRows, List<List<Object>> rightRows) {
    ReferenceJoin.Result expected =
        new ReferenceJoin(plan.kind(), keys, !plan.residual().equals(Expr.TRUE))
            .run(leftRows, rightRows, types.size());
    HashJoin join = build(rightRows, plan.output());
    if (expected.probed() == null) {
      assertThatThrownBy(() -> probe(join, leftRows))
          .isInstanceOfSatisfying(
              SluiceException.class,
              error -> assertThat(error.state()).isEqualTo(SqlState.CARDINALITY_VIOLATION));
      join.close();
      return;
    }
    List<List<Object>> probed = probe(join, leftRows);
    String name = "seed %d, %s on %s".formatted(seed, plan.kind(), types);
    assertThat(RandomRows.bag(probed)).as(name).isEqualTo(RandomRows.bag(expected.probed()));
    if (spilledBytes() == 0 || plan.kind().keepsLeftOrder()) {
      assertThat(leftParts(probed)).as(name).isEqualTo(leftParts(expected.probed()));
    }

    List<List<Object>> trailingRows =
        !plan.kind().hasTrailingRows()
            ? List.of()
            : task.rows(join.trailingRows(), Column.types(plan.output()));
    assertThat(RandomRows.bag(trailingRows))
        .as(name)
        .isEqualTo(RandomRows.bag(expected.trailing()));
    join.close();
    assertThat(area.grant().heldBytes()).isZero();
  }

  private List<List<Object>> probe(HashJoin join, List<List<Object>> leftRows) {
    List<List<Object>> probed = new ArrayList<>();
    Stage stage =
        join.probe()
            .newStage(
                task,
                chunk -> {
                  assertThat(chunk.rowCount()).isBetween(1, Chunk.MAX_ROWS);
                  probed.addAll(TestTask.rows(chunk, Column.types(plan.output())));
                });
    RandomRows.chunks(types, leftRows, random)
        .forEach(chunk -> RandomRows.push(stage, chunk, task));
    stage.finish();
    return probed;
  }

  /// The rows of a column that pass all the filters.
  Set<Integer> passing(List<ColumnFilter> filters, Vector values, int count) {
    Set<Integer> rows = new HashSet<>(IntStream.range(0, count).boxed().toList());
    for (ColumnFilter filter : filters) {
      int[] selected = new int[count];
      int found = filter.testFor(task).select(values, count, selected);
      rows.retainAll(Arrays.stream(selected, 0, found).boxed().collect(Collectors.toSet()));
    }
    return rows;
  }

  private List<List<Object>> leftParts(List<List<Object>> rows) {
    return rows.stream().map(row -> row.subList(0, types.size())).toList();
  }
}
