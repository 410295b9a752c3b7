package io.sluice.exec.window;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.aggregate.Aggregates;
import io.sluice.exec.aggregate.Aggregation;
import io.sluice.exec.join.HashJoin;
import io.sluice.exec.rows.LaterSource;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Frame;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.plan.WindowKeys;
import io.sluice.plan.function.FunctionKind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A window of aggregates over whole partitions, without a sort: the rows are kept and aggregated
/// as they come, and then joined with their partition's totals.
///
///     input ─▶ sink ─▶ totals ─▶ join's build
///                └───▶ rows ───▶ join's probe ─▶ output
public final class PartitionTotals {
  private final List<Column> input;
  private final List<Column> keptColumns;

  private final Sink aggregating;
  private final MorselSource totals;
  private final HashJoin join;
  private final HeldChunks held;
  private volatile @Nullable MorselSource rows;

  /// The node must be one that [#suits].
  ///
  /// @param others if it spans nodes; its totals may be opened once all have told theirs
  public PartitionTotals(
      Plan.Window node,
      List<Column> output,
      @Nullable OtherNodes others,
      QueryContext query,
      WorkArea area,
      WorkArea joinArea) {
    List<Column> keys = node.partition().stream().distinct().toList();
    List<SortKey> order = Arrangement.keys(keys, node);
    Set<Column> columns = new LinkedHashSet<>(output);
    node.calls().forEach(call -> columns.remove(call.output()));
    order.forEach(key -> columns.add(key.column()));
    keptColumns = List.copyOf(columns);
    columns.addAll(node.reads());
    input = List.copyOf(columns);
    List<AggregateCall> calls = node.calls().stream().map(PartitionTotals::asAggregate).toList();
    Plan.Aggregate aggregate = new Plan.Aggregate(node.input(), keys, calls, Plan.Phase.SINGLE);
    if (others == null) {
      Aggregation own = Aggregation.of(aggregate, input, null, query, area);
      aggregating = own.sink();
      totals = own.results();
    } else {
      SpanningTotals all = new SpanningTotals(aggregate, input, others, query, area);
      aggregating = all.sink();
      totals = all.results();
    }
    join = join(aggregate, keptColumns, output, joinArea, query);
    held = new HeldChunks(keptColumns, order, area);
  }

  public static boolean suits(Plan.Window node) {
    boolean promisesOrder = node.partition().isEmpty() && !WindowKeys.rowOrder(node).isEmpty();
    return !promisesOrder
        && node.calls().stream()
            .allMatch(call -> isBlindToOrder(call) && seesWholePartition(call.frame(), node));
  }

  /// The columns of the chunks that the sink takes.
  public List<Column> input() {
    return input;
  }

  public Sink sink() {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        Stage collector = held.newStage(task);
        int[] kept = Rows.positions(keptColumns, input);
        return new ForwardingStage(aggregating.newStage(task)) {
          @Override
          public void push(Chunk chunk) {
            collector.push(chunk.select(kept));
            next.push(chunk);
          }
        };
      }

      @Override
      public void finish(TaskContext task) {
        aggregating.finish(task);
        rows = held.finish(task);
      }
    };
  }

  /// What the join builds from, once the sink has finished.
  public MorselSource totals() {
    return totals;
  }

  public HashJoin join() {
    return join;
  }

  /// What the join probes with, once the sink has finished.
  public MorselSource rows() {
    return new LaterSource(() -> rows);
  }

  private static boolean isBlindToOrder(WindowCall call) {
    return Aggregates.signatures().stream()
        .anyMatch(
            each -> each.kind() == FunctionKind.AGGREGATE && each.id().equals(call.function()));
  }

  private static boolean seesWholePartition(Frame frame, Plan.Window node) {
    boolean allArePeers = node.order().isEmpty() && frame.unit() != Frame.Unit.ROWS;
    return frame.exclusion() == Frame.Exclusion.NO_OTHERS
        && Stream.of(frame.start(), frame.end())
            .allMatch(
                bound ->
                    bound.reach() == Frame.Reach.CURRENT_ROW
                        ? allArePeers
                        : bound.offset() == null);
  }

  private static AggregateCall asAggregate(WindowCall call) {
    return new AggregateCall(
        call.output(),
        call.function(),
        call.arguments(),
        false,
        call.filter(),
        List.of(),
        List.of(),
        call.position());
  }

  /// The keys of the totals get identities that no column of a plan has.
  private static HashJoin join(
      Plan.Aggregate totals,
      List<Column> left,
      List<Column> output,
      WorkArea area,
      QueryContext query) {
    List<Column> right = new ArrayList<>(totals.output());
    List<Plan.JoinKey> keys = new ArrayList<>();
    for (int i = 0; i < totals.keys().size(); i++) {
      Column key = totals.keys().get(i);
      right.set(i, new Column(-1 - i, key.name(), key.type()));
      keys.add(new Plan.JoinKey(key, right.get(i), true));
    }
    Plan.Join node = new Plan.Join(JoinKind.INNER, totals.input(), totals, keys, Expr.TRUE, null);
    return new HashJoin(node, left, right, output, false, area, query);
  }
}
