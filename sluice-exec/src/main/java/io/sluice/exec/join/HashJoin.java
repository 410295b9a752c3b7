package io.sluice.exec.join;

import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One join on one node: a sink for its right input, an operator for its left, and for some kinds a
/// source of the right rows that come last.
public final class HashJoin {
  private final JoinShape shape;
  private final boolean keepsOrder;
  private final WorkArea area;
  private final BuildSink sink;

  /// @param output any subset of the join's columns, in any order
  /// @param keepsOrder whether the left rows must keep their order even if the join spills. Each
  ///   must then give exactly one row.
  public HashJoin(
      Plan.Join join,
      List<Column> left,
      List<Column> right,
      List<Column> output,
      boolean keepsOrder,
      WorkArea area,
      QueryContext query) {
    this.keepsOrder = keepsOrder;
    this.area = area;
    shape = new JoinShape(join, left, right, output, query);
    sink = new BuildSink(shape, right, keepsOrder, new JoinMemory(shape, area, query));
  }

  public Sink buildSink() {
    return sink;
  }

  /// The probe for one branch. Its stages are made after the build has finished.
  public Operator probe() {
    return probes(1, () -> false).getFirst();
  }

  /// The probes for branches that end at one outlet.
  ///
  /// @param mayMix whether the rows of one may come out of another, asked once they run
  public List<Operator> probes(int count, BooleanSupplier mayMix) {
    AtomicInteger unstarted = new AtomicInteger(count);
    Operator mixing =
        madeOnce(
            () -> new SpillingProbe((SpilledBuild) sink.build(), false, unstarted::get)::newStage);
    return Stream.generate(
            () ->
                madeOnce(
                    () -> {
                      unstarted.decrementAndGet();
                      return switch (sink.build()) {
                        case JoinTable table ->
                            (task, next) -> table.newProbe(shape.newResidual(task), task, next);
                        case SpilledBuild build when keepsOrder ->
                            new OrderedProbe(build)::newStage;
                        case SpilledBuild build ->
                            mayMix.getAsBoolean()
                                ? mixing
                                : new SpillingProbe(build, true, () -> 0)::newStage;
                      };
                    }))
        .limit(count)
        .toList();
  }

  /// The right rows that come after every probe has ended, for a kind that has such.
  public MorselSource trailingRows() {
    return sink.build().trailingRows();
  }

  /// The columns of [#buildRows].
  public List<Column> buildColumns() {
    return shape.build;
  }

  /// The rows of the finished build.
  public MorselSource buildRows() {
    return sink.build().rows();
  }

  /// What a left row must pass to leave a trace, once the build has finished. Calls must come one
  /// at a time.
  ///
  /// @param ordinal the key's column in the scan that will apply the filters
  public List<ColumnFilter> keyFilters(int keyIndex, int ordinal) {
    return shape.kind().dropsUnmatchedLeft()
        ? sink.build().keyFilters(keyIndex, ordinal)
        : List.of();
  }

  /// Adds one key's value in every row of the finished build.
  public void addKeys(int keyIndex, KeySet set, TaskContext task) {
    sink.build().addKeys(keyIndex, set, task);
  }

  public KeySummary keySummary(int keyIndex) {
    return sink.build().keySummary(keyIndex);
  }

  /// Frees the build side before the query ends. Its probes, trailing rows and key filters must all
  /// be done.
  public void close() {
    sink.close();
    area.close();
  }

  private static Operator madeOnce(Supplier<Operator> maker) {
    return new Operator() {
      private @Nullable Operator made;

      @Override
      public Stage newStage(TaskContext task, Stage next) {
        return made().newStage(task, next);
      }

      private synchronized Operator made() {
        if (made == null) {
          made = maker.get();
        }
        return made;
      }
    };
  }
}
