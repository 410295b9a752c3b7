package io.sluice.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.RandomRows;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.plan.AggregateCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// A frame gives what grouping its rows gives, whichever way it is computed.
class FrameAggregatorTest {
  private static final int ROWS = 3000;
  private static final int FRAMES = 200;
  private static final List<String> NAMES =
      List.of(
          "count",
          "sum",
          "avg",
          "min",
          "max",
          "bit_xor",
          "bit_and",
          "stddev",
          "array_agg",
          "approx_count_distinct");

  private final TestTask task = new TestTask();

  @AfterEach
  void close() {
    task.close();
  }

  @Test
  void agreesWithGrouping() {
    Random random = new Random(1);
    for (SqlType type : RandomRows.TYPES) {
      for (String name : NAMES) {
        if (AggregateRun.signature(name, List.of(type)) != null) {
          List<SqlType> types = List.of(type, SqlType.BOOLEAN);
          int domain = random.nextBoolean() ? 10 : 2000;
          check(
              name,
              type,
              RandomRows.rows(types, ROWS, domain, random.nextInt(3) * 0.4, random),
              random);
        }
      }
    }
  }

  @Test
  void sumsBeyond64Bits() {
    Random random = new Random(2);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      rows.add(List.of(random.nextLong(), random.nextInt(9) > 0));
    }
    for (String name : List.of("sum", "stddev", "min")) {
      check(name, SqlType.BIGINT, rows, random);
    }
  }

  @Test
  void doesNotOverflowBetweenFrames() {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      rows.add(List.of(row % 100 == 0 ? 1e308 : 0.0, true));
    }
    int[] starts = IntStream.range(0, FRAMES).map(frame -> frame * 10).toArray();
    int[] ends = Arrays.stream(starts).map(start -> start + 100).toArray();
    AggregateCall call =
        new AggregateRun(List.of(SqlType.DOUBLE), 0, task).call("sum", 0).lastCall();
    try (FrameAggregator aggregator = load(call, rows, false);
        FrameAggregator.Reader reader = aggregator.newReader(task)) {
      Vector sums = reader.compute(new Frames(new int[][] {starts}, new int[][] {ends}, FRAMES));
      for (int frame = 0; frame < FRAMES; frame++) {
        assertThat(Values.get(SqlType.DOUBLE, sums, frame)).isEqualTo(1e308);
      }
    }
  }

  private void check(String name, SqlType type, List<List<Object>> rows, Random random) {
    List<SqlType> types = List.of(type, SqlType.BOOLEAN);
    boolean filters = random.nextBoolean();
    AggregateRun run =
        new AggregateRun(types, 0, task).call(name, 0, filters ? 1 : AggregateRun.NONE);
    try (FrameAggregator aggregator = load(run.lastCall(), rows, filters);
        FrameAggregator.Reader reader = aggregator.newReader(task)) {
      for (int shape = 0; shape < 4; shape++) {
        Frames frames = frames(shape, random);
        Vector results = reader.compute(frames).copy(0, FRAMES, Allocator.HEAP);
        task.scratch().release(0);
        for (int frame = random.nextInt(40); frame < FRAMES; frame += 40) {
          List<List<Object>> members = new ArrayList<>();
          for (int piece = 0; piece < frames.pieceCount(); piece++) {
            members.addAll(
                rows.subList(frames.starts()[piece][frame], frames.ends()[piece][frame]));
          }
          Object expected = run.single(TestTask.chunks(types, members), 1).getFirst().getFirst();
          Object actual = Values.get(run.lastCall().output().type(), results, frame);
          assertSame(actual, expected, name + " of " + type + " in shape " + shape);
        }
      }
    }
  }

  private static void assertSame(Object actual, Object expected, String what) {
    if (expected instanceof Double number && Double.isFinite(number)) {
      assertThat((Double) actual).as(what).isCloseTo(number, within(1e-9 * (1 + Math.abs(number))));
    } else {
      assertThat(RandomRows.canonical(Collections.singletonList(actual)))
          .as(what)
          .isEqualTo(RandomRows.canonical(Collections.singletonList(expected)));
    }
  }

  private FrameAggregator load(AggregateCall call, List<List<Object>> rows, boolean filters) {
    List<SqlType> types = List.of(call.arguments().getFirst().type(), SqlType.BOOLEAN);
    RowBuffer table = new RowBuffer(types, Allocator.HEAP, rows.size());
    TestTask.chunks(types, rows).forEach(table::append);
    FrameAggregator aggregator =
        new FrameAggregator(
            call.function(), types.subList(0, 1), call.output().type(), call.position(), task);
    aggregator.load(table.view().select(new int[] {0}), filters ? table.view().column(1) : null);
    return aggregator;
  }

  /// Running, short, of any length, and in three pieces.
  private static Frames frames(int shape, Random random) {
    int pieces = shape == 3 ? 3 : 1;
    int[][] starts = new int[pieces][FRAMES];
    int[][] ends = new int[pieces][FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
      int[] bounds =
          switch (shape) {
            case 0 -> new int[] {7, 7 + frame * 3};
            case 1 -> new int[] {frame * 9, frame * 9 + random.nextInt(30)};
            default -> random.ints(2L * pieces, 0, ROWS + 1).sorted().toArray();
          };
      for (int piece = 0; piece < pieces; piece++) {
        starts[piece][frame] = bounds[2 * piece];
        ends[piece][frame] = bounds[2 * piece + 1];
      }
    }
    return new Frames(starts, ends, FRAMES);
  }
}
