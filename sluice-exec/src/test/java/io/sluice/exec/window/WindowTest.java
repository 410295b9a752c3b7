package io.sluice.exec.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.RandomRows;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Frame;
import io.sluice.plan.Frame.Reach;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Signature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Windows over many chunks, beside a model that follows the definitions row by row.
class WindowTest {
  private static final int MAX_TASKS = 3;

  private final TestTask task = new TestTask();

  @AfterEach
  void givesAllMemoryBackWhenItsResultsAreClosed() {
    task.scratch().close();
    assertThat(task.memory().usedBytes()).isZero();
  }

  @Test
  void ranksByKeysOfEveryType() {
    for (int seed = 0; seed < 60; seed++) {
      Sample sample = anyKeys(seed, new int[] {0, 1, 40, 3000, 9000}[seed % 5]);
      sample.check(sample.ranks(), sample.expectedRanks(), "seed " + seed);
    }
  }

  @Test
  void putsSmallOrUnpartitionedInputsOutInOrder() {
    for (int seed = 0; seed < 20; seed++) {
      Sample sample = anyKeys(seed, 300);
      if (seed < 2) {
        sample = new Sample(seed, List.of(), List.of(SqlType.TEXT), 40_000, 1000);
      }
      List<Object> expected =
          sample.partitions().stream().flatMap(List::stream).map(List::getLast).toList();
      assertThat(List.copyOf(sample.run(sample.ranks(), Expr.TRUE).keySet())).isEqualTo(expected);
    }
  }

  @Test
  void dropsOnlyRowsThatFailALimitOnTheirRank() {
    for (int seed = 0; seed < 30; seed++) {
      Sample sample = anyKeys(seed, 12_000);
      checkLimit(sample, seed % 3, 1 + sample.random.nextInt(seed % 2 == 0 ? 2 : 30));
    }
  }

  @Test
  void keepsNoMoreThanEachTasksFirstRowsOfEachPartition() {
    Sample sample = new Sample(0, List.of(SqlType.TEXT), List.of(), 30_000, 20);
    Collections.reverse(sample.rows);
    assertThat(checkLimit(sample, 0, 2)).isLessThanOrEqualTo(MAX_TASKS * (20 + 1) * 2);
  }

  @Test
  void limitsRanksInMorePartitionsThanItCanWatch() {
    for (int crowded : new int[] {0, 30_000}) {
      Sample sample =
          new Sample(1, List.of(SqlType.INTEGER), List.of(SqlType.DOUBLE), 45_000, 100_000);
      for (int row = 0; row < crowded; row++) {
        sample.rows.get(row).set(0, 7L);
      }
      checkLimit(sample, 1, 1000);
      sample.workBytes = 1;
      checkLimit(sample, 1, crowded == 0 ? 2 : 1000);
      assertThat(sample.hasSpilled).isTrue();
    }
  }

  /// Returns how many rows came out, whether or not they are within the limit.
  private static int checkLimit(Sample sample, int limited, long limit) {
    List<WindowCall> calls = sample.ranks();
    Expr filter =
        new Expr.Compare(
            Comparison.LESS_OR_EQUAL,
            calls.get(limited).output().ref(),
            new Expr.Literal(SqlType.BIGINT, limit));
    Map<Object, List<Object>> actual = sample.run(calls, filter);
    Map<Object, List<Object>> expected = sample.expectedRanks();
    int rowCount = actual.size();
    List.of(actual, expected)
        .forEach(rows -> rows.values().removeIf(ranks -> (Long) ranks.get(limited) > limit));
    assertThat(actual).as("%s, %s, %s", sample.partition, sample.order, filter).isEqualTo(expected);
    return rowCount;
  }

  @Test
  void keepsApartPartitionsWhoseHashesCollide() {
    Sample sample =
        new Sample(1, List.of(SqlType.TEXT, SqlType.BIGINT), List.of(SqlType.INTEGER), 9000, 50);
    List<SqlType> text = List.of(SqlType.TEXT);
    // The hash of two columns depends on the sum of the first's hash and the second's value.
    for (int row = 0; row < sample.rows.size(); row++) {
      String key = "key " + row % 3000;
      Chunk alone = TestTask.chunks(text, List.of(List.of(key))).getFirst();
      sample.rows.get(row).set(0, key);
      sample.rows.get(row).set(1, -KeyHashes.of(text, alone, Allocator.HEAP)[0]);
    }
    List<SqlType> both = List.of(SqlType.TEXT, SqlType.BIGINT);
    Chunk two = TestTask.chunks(both, sample.rows.subList(0, 2)).getFirst();
    long[] hashes = KeyHashes.of(both, two, Allocator.HEAP);
    assertThat(hashes[0]).isEqualTo(hashes[1]);
    assertThat(sample.run(sample.ranks(), Expr.TRUE)).isEqualTo(sample.expectedRanks());
  }

  @Test
  void findsEveryShapeOfFrame() {
    for (int seed = 0; seed < 150; seed++) {
      List<SqlType> partition = seed % 3 == 0 ? List.of() : List.of(SqlType.INTEGER);
      int rowCount = seed % 5 == 0 ? 4300 : 60;
      int domain = new int[] {2, 9, 40, 3000}[seed % 4];
      Sample sample = new Sample(seed, partition, List.of(SqlType.INTEGER), rowCount, domain);
      Random random = sample.random;
      int start = random.nextInt(4);
      int end = Math.max(1, start + random.nextInt(5 - start));
      long[] offsets = {random.nextInt(rowCount / 10), random.nextInt(4)};
      Frame frame =
          new Frame(
              Frame.Unit.values()[random.nextInt(3)],
              sample.bound(Reach.values()[start], offsets[0]),
              sample.bound(Reach.values()[end], offsets[1]),
              Frame.Exclusion.values()[random.nextInt(4)]);
      Column third = sample.constant(SqlType.INTEGER, 3);
      List<WindowCall> calls =
          List.of(
              sample.call("count", frame),
              sample.call("min", frame, sample.id),
              sample.call("first_value", frame, sample.id),
              sample.call("nth_value", frame, sample.id, third),
              sample.call("last_value", frame, sample.id));
      sample.check(calls, sample.expectedFrames(frame, offsets), "seed " + seed + ", " + frame);
    }
  }

  private Sample anyKeys(int seed, int rowCount) {
    Random random = new Random(seed * 104_729L);
    Supplier<List<SqlType>> types =
        () ->
            random
                .ints(random.nextInt(3), 0, RandomRows.TYPES.size())
                .mapToObj(RandomRows.TYPES::get)
                .toList();
    int domain = new int[] {5, 40, 2000}[random.nextInt(3)];
    return new Sample(seed, types.get(), types.get(), rowCount, domain);
  }

  /// Rows of partition keys, order keys and last an id, which is the window's sequence.
  private final class Sample {
    final Random random;
    final Ids ids = new Ids();
    final List<Column> columns;
    final List<Column> partition;
    final List<SortKey> order = new ArrayList<>();
    final Column id;
    final List<List<Object>> rows;
    final Map<Column, Expr.Literal> literals = new HashMap<>();
    long workBytes = Long.MAX_VALUE;
    boolean hasSpilled;

    /// Runs the calls in memory, and on disk if there are rows enough.
    void check(List<WindowCall> calls, Map<Object, List<Object>> expected, String label) {
      assertThat(run(calls, Expr.TRUE)).as(label).isEqualTo(expected);
      if (rows.size() > 4000) {
        workBytes = 1;
        assertThat(run(calls, Expr.TRUE)).as("on disk, %s", label).isEqualTo(expected);
        assertThat(hasSpilled).isTrue();
      }
    }

    Sample(
        int seed,
        List<SqlType> partitionTypes,
        List<SqlType> orderTypes,
        int rowCount,
        int domain) {
      random = new Random(seed * 7919L);
      List<SqlType> types = new ArrayList<>(partitionTypes);
      types.addAll(orderTypes);
      rows = RandomRows.rows(types, rowCount, domain, random.nextInt(2) * 0.1, random);
      for (int row = 0; row < rowCount; row++) {
        rows.get(row).add((long) row);
      }
      types.add(SqlType.BIGINT);
      columns = RandomRows.columns(types, ids);
      id = columns.getLast();
      partition = columns.subList(0, partitionTypes.size());
      for (Column key : columns.subList(partition.size(), columns.size() - 1)) {
        order.add(new SortKey(key, random.nextBoolean(), random.nextBoolean()));
      }
    }

    Column constant(SqlType type, long value) {
      Column column = ids.newColumn("constant", type);
      literals.put(column, new Expr.Literal(type, value));
      return column;
    }

    Frame.Bound bound(Reach reach, long offset) {
      boolean hasOffset = reach == Reach.PRECEDING || reach == Reach.FOLLOWING;
      return new Frame.Bound(reach, hasOffset ? constant(SqlType.BIGINT, offset) : null);
    }

    WindowCall call(String name, Frame frame, Column... arguments) {
      List<TypeKind> kinds = Arrays.stream(arguments).map(each -> each.type().kind()).toList();
      FunctionId function =
          WindowFunctions.signatures().stream()
              .map(Signature::id)
              .filter(each -> each.name().equals(name))
              .findFirst()
              .orElse(new FunctionId(name, kinds));
      Column output = ids.newColumn(name, SqlType.BIGINT);
      return new WindowCall(output, function, List.of(arguments), null, frame, Position.NONE);
    }

    List<WindowCall> ranks() {
      return List.of("row_number", "rank", "dense_rank").stream()
          .map(name -> call(name, Frame.DEFAULT))
          .toList();
    }

    /// The calls' values by id, in the order in which they came out.
    Map<Object, List<Object>> run(List<WindowCall> calls, Expr filter) {
      List<Column> output = new ArrayList<>(List.of(id));
      calls.forEach(call -> output.add(call.output()));
      Plan input = new Plan.Values(columns, List.of());
      WorkArea area = task.newWorkArea(workBytes);
      Window window =
          new Window(
              new Plan.Window(input, partition, order, id, calls),
              output,
              literals,
              filter,
              null,
              area,
              task);
      int[] carried = Rows.positions(window.input(), columns);
      List<Chunk> chunks =
          RandomRows.chunks(Column.types(columns), rows, random).stream()
              .map(chunk -> chunk.select(carried))
              .toList();
      RandomRows.feed(window.sink(), chunks, 1 + random.nextInt(MAX_TASKS), task);
      Map<Object, List<Object>> values = new LinkedHashMap<>();
      for (List<Object> row : task.rows(window.results(), Column.types(output))) {
        assertThat(values.put(row.getFirst(), row.subList(1, row.size()))).isNull();
      }
      assertThat(area.grant().heldBytes()).isZero();
      assertThat(task.openFileCount()).isZero();
      hasSpilled = area.spilledBytes() > 0;
      return values;
    }

    List<List<List<Object>>> partitions() {
      TreeMap<List<Object>, List<List<Object>>> all =
          new TreeMap<>(by(partition.stream().map(key -> new SortKey(key, false, false)).toList()));
      rows.forEach(row -> all.computeIfAbsent(row, _ -> new ArrayList<>()).add(row));
      Comparator<List<Object>> inSequence = by(order).thenComparing(row -> (Long) row.getLast());
      all.values().forEach(members -> members.sort(inSequence));
      return List.copyOf(all.values());
    }

    int[] peerGroups(List<List<Object>> members) {
      Comparator<List<Object>> comparator = by(order);
      int[] groups = new int[members.size()];
      for (int i = 1; i < groups.length; i++) {
        groups[i] =
            groups[i - 1] + Integer.signum(comparator.compare(members.get(i), members.get(i - 1)));
      }
      return groups;
    }

    Map<Object, List<Object>> expectedRanks() {
      Map<Object, List<Object>> ranks = new HashMap<>();
      for (List<List<Object>> members : partitions()) {
        int[] groups = peerGroups(members);
        long rank = 1;
        for (int i = 0; i < groups.length; i++) {
          rank = i > 0 && groups[i] != groups[i - 1] ? i + 1 : rank;
          ranks.put(members.get(i).getLast(), List.of(i + 1L, rank, groups[i] + 1L));
        }
      }
      return ranks;
    }

    Map<Object, List<Object>> expectedFrames(Frame frame, long[] offsets) {
      Map<Object, List<Object>> values = new HashMap<>();
      for (List<List<Object>> members : partitions()) {
        int[] groups = peerGroups(members);
        long[] memberIds = members.stream().mapToLong(row -> (Long) row.getLast()).toArray();
        double[] places = new double[groups.length];
        Arrays.setAll(
            places,
            i ->
                switch (frame.unit()) {
                  case ROWS -> i;
                  case GROUPS -> groups[i];
                  case RANGE -> placeOfKey(members.get(i));
                });
        long[] seen = new long[groups.length];
        for (int current = 0; current < groups.length; current++) {
          double lowest = limit(frame.start(), places[current], offsets[0]);
          double highest = limit(frame.end(), places[current], offsets[1]);
          int count = 0;
          long least = Long.MAX_VALUE;
          for (int i = 0; i < groups.length; i++) {
            if (places[i] >= lowest
                && places[i] <= highest
                && !isExcluded(frame, i == current, groups[i] == groups[current])) {
              seen[count++] = memberIds[i];
              least = Math.min(least, memberIds[i]);
            }
          }
          values.put(
              memberIds[current],
              count == 0
                  ? Arrays.asList(0L, null, null, null, null)
                  : Arrays.asList(
                      (long) count, least, seen[0], count < 3 ? null : seen[2], seen[count - 1]));
        }
      }
      return values;
    }

    private double placeOfKey(List<Object> row) {
      SortKey key = order.getFirst();
      if (row.get(key.column().id()) instanceof Long value) {
        return key.descending() ? -value : value;
      }
      return key.nullsFirst() ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
  }

  private static boolean isExcluded(Frame frame, boolean isCurrent, boolean isPeer) {
    return switch (frame.exclusion()) {
      case NO_OTHERS -> false;
      case CURRENT_ROW -> isCurrent;
      case GROUP -> isPeer;
      case TIES -> isPeer && !isCurrent;
    };
  }

  private static double limit(Frame.Bound bound, double current, long offset) {
    return switch (bound.reach()) {
      case UNBOUNDED_PRECEDING -> Double.NEGATIVE_INFINITY;
      case PRECEDING -> current - (double) offset;
      case CURRENT_ROW -> current;
      case FOLLOWING -> current + (double) offset;
      case UNBOUNDED_FOLLOWING -> Double.POSITIVE_INFINITY;
    };
  }

  private static Comparator<List<Object>> by(List<SortKey> keys) {
    Comparator<List<Object>> order = (_, _) -> 0;
    for (SortKey key : keys) {
      Comparator<Object> values = RandomRows::compare;
      values = key.descending() ? values.reversed() : values;
      order =
          order.thenComparing(
              row -> row.get(key.column().id()),
              key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return order;
  }
}
