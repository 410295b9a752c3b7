package io.sluice.planner.distribute;

import static io.sluice.planner.distribute.PlanKit.HASH_A;
import static io.sluice.planner.distribute.PlanKit.HASH_AB;
import static io.sluice.planner.distribute.PlanKit.HASH_BA;
import static io.sluice.planner.distribute.PlanKit.REPLICATION;
import static io.sluice.planner.distribute.PlanKit.ROUND_ROBIN;
import static io.sluice.planner.distribute.PlanKit.call;
import static io.sluice.planner.distribute.PlanKit.column;
import static io.sluice.planner.distribute.PlanKit.output;
import static io.sluice.planner.distribute.PlanKit.sort;
import static io.sluice.planner.distribute.PlanKit.with;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/// Makes statements of every operator, over tables whose claimed sizes steer the costs every way.
final class RandomPlans {
  private static final List<Distribution> DISTRIBUTIONS =
      List.of(HASH_A, HASH_A, HASH_A, HASH_AB, HASH_BA, ROUND_ROBIN, REPLICATION);

  private final PlanKit kit;
  private final Random random;
  private final boolean preserveOrder;
  private final List<Map.Entry<Integer, Made>> ctes = new ArrayList<>();
  private boolean isDeterminate = true;

  /// @param isOrdered whether only one order of its rows is right
  record Made(Plan plan, boolean isOrdered) {}

  RandomPlans(PlanKit kit, Random random, boolean preserveOrder) {
    this.kit = kit;
    this.random = random;
    this.preserveOrder = preserveOrder;
  }

  /// False once a limit or a row number has been put on rows that may come in any order.
  boolean isDeterminate() {
    return isDeterminate;
  }

  Made statement() {
    Made query = query(1 + random.nextInt(4));
    return switch (random.nextInt(6)) {
      case 0 -> new Made(kit.insert(query.plan, pick(DISTRIBUTIONS), false), false);
      case 1 ->
          new Made(output(kit.insert(query.plan, pick(DISTRIBUTIONS), true)), query.isOrdered);
      default -> new Made(output(query.plan), query.isOrdered);
    };
  }

  private Made query(int depth) {
    if (depth == 0) {
      return leaf();
    }
    Made input = query(depth - 1);
    Plan plan = input.plan;
    return switch (random.nextInt(14)) {
      case 0 -> new Made(new Plan.Filter(plan, test(plan, plan)), input.isOrdered);
      case 1, 2 ->
          new Made(kit.project(plan, value(plan), value(plan), value(plan)), input.isOrdered);
      case 3, 4, 5 -> {
        Column[] keys =
            random
                .ints(random.nextInt(3))
                .mapToObj(_ -> anyColumn(plan))
                .distinct()
                .toArray(Column[]::new);
        yield new Made(kit.count(plan, keys), false);
      }
      case 6 -> new Made(sort(plan, random.nextBoolean() ? 4 : Plan.UNLIMITED), true);
      case 7 -> {
        isDeterminate &= input.isOrdered;
        yield new Made(
            random.nextInt(3) == 0
                ? new Plan.RowNumber(plan, kit.newColumn("n"))
                : new Plan.Limit(plan, pick(List.of(2L, 5L, Plan.UNLIMITED)), random.nextInt(3)),
            input.isOrdered);
      }
      case 8 -> {
        Made other = query(random.nextInt(depth));
        yield new Made(kit.union(plan, other.plan), input.isOrdered && other.isOrdered);
      }
      case 9 -> {
        int id = kit.ids.newCteId();
        ctes.add(Map.entry(id, input));
        Made body = query(depth - 1);
        ctes.removeLast();
        yield new Made(with(id, Site.COORDINATOR, plan, body.plan), body.isOrdered);
      }
      default -> join(input, query(random.nextInt(depth)).plan);
    };
  }

  private Made leaf() {
    if (!ctes.isEmpty() && random.nextBoolean()) {
      Map.Entry<Integer, Made> cte = pick(ctes);
      return new Made(kit.cteScan(cte.getKey(), cte.getValue().plan), cte.getValue().isOrdered);
    }
    long rows = pick(List.of(5L, 20_000L, 3_000_000L, 3_000_000L));
    return new Made(
        switch (random.nextInt(10)) {
          case 0 -> kit.file(rows);
          case 1 -> kit.series(3);
          default -> kit.scan("t", pick(DISTRIBUTIONS), rows);
        },
        preserveOrder);
  }

  private Made join(Made left, Plan right) {
    JoinKind kind = pick(List.of(JoinKind.values()));
    boolean isNullAware = kind == JoinKind.NULL_AWARE_ANTI || kind == JoinKind.NULL_AWARE_MARK;
    List<Plan.JoinKey> keys = new ArrayList<>();
    for (int count = pick(List.of(isNullAware ? 1 : 0, 1, 1, 1, 2, 2)); count > 0; count--) {
      keys.add(new Plan.JoinKey(anyColumn(left.plan), anyColumn(right), random.nextInt(4) == 0));
    }
    Expr residual = random.nextInt(4) == 0 ? test(left.plan, right) : Expr.TRUE;
    Column mark = kit.join(kind, left.plan, right).mark();
    boolean isOrdered = left.isOrdered && kind.keepsLeftOrder();
    return new Made(new Plan.Join(kind, left.plan, right, keys, residual, mark), isOrdered);
  }

  private Expr test(Plan left, Plan right) {
    return new Expr.Compare(Comparison.LESS_OR_EQUAL, value(left), value(right));
  }

  private Expr value(Plan input) {
    Column column = anyColumn(input);
    return switch (random.nextInt(8)) {
      case 0 -> call(Volatility.VOLATILE, column);
      case 1 -> call(Volatility.IMMUTABLE, column);
      case 2 -> new Expr.Cast(column.ref(), SqlType.BIGINT, false, Position.NONE);
      default -> column.ref();
    };
  }

  /// Favours the hash columns of the tables below.
  private Column anyColumn(Plan input) {
    List<Column> first =
        input.output().stream().filter(column -> column.name().equals("a")).toList();
    return pick(first.isEmpty() || random.nextBoolean() ? input.output() : first);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
