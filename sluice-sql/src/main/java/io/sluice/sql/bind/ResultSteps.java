package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// The top of a `SELECT`'s plan. From the bottom:
///
///     sets, outputs and keys, DISTINCT, sort, outputs, limit
///
/// As in PostgreSQL, sets that no key reads run after the sort, so each row's stay together.
/// Calls of sequences that no key reads run last, and so number the rows that are returned.
record ResultSteps(
    Context context,
    Scope scope,
    SetCalls sets,
    boolean isDistinct,
    List<Key> distinctOn,
    List<Key> order,
    RowLimit limit) {
  /// A key of `ORDER BY` or `DISTINCT ON`.
  ///
  /// @param output the index of the output that it names, or -1 for a value of its own
  record Key(int output, SortValue sort, String name, int offset) {
    Key with(Expr value) {
      return new Key(output, sort.with(value), name, offset);
    }
  }

  Plan plan(Plan input, List<Expr> outputs, List<String> names) {
    List<Expr> keys =
        Stream.concat(order.stream(), distinctOn.stream())
            .map(key -> key.output() < 0 ? key.sort().value() : outputs.get(key.output()))
            .toList();
    boolean postponesSets =
        !order.isEmpty()
            && !isDistinct
            && !limit.filters()
            && keys.stream().noneMatch(SetCalls::occurIn)
            && outputs.stream().anyMatch(SetCalls::occurIn);
    boolean postponesCalls =
        !isDistinct
            && outputs.stream().anyMatch(context.inliner::callsSequence)
            && keys.stream().noneMatch(context.inliner::callsSequence)
            && Stream.concat(outputs.stream(), keys.stream()).noneMatch(SetCalls::occurIn);
    Projection projection =
        postponesSets || postponesCalls
            ? Projection.extending(context, input)
            : new Projection(
                context,
                sets.expand(input, Stream.concat(outputs.stream(), keys.stream()).toList()));
    List<Expr> results = new ArrayList<>();
    for (Expr value : outputs) {
      results.add(
          postponesSets && SetCalls.occurIn(value)
                  || postponesCalls && context.inliner.callsSequence(value)
              ? value
              : projection.append(sets.read(value), names.get(results.size())).ref());
    }
    List<SortValue> sortValues =
        order.stream().map(key -> key.sort().with(column(key, results, projection).ref())).toList();
    List<SortKey> sortKeys = SortValue.keys(sortValues, ResultSteps::columnOf);
    List<Column> partition =
        distinctOn.stream().map(key -> column(key, results, projection)).distinct().toList();
    Plan plan = projection.build();
    if (isDistinct) {
      plan = new Plan.Aggregate(plan, plan.output(), List.of(), Plan.Phase.SINGLE);
    } else if (!partition.isEmpty()) {
      plan = firstOfEach(plan, partition, sortKeys);
    }
    plan = limit.filter(plan, sortKeys);
    if (!sortKeys.isEmpty()) {
      plan = new Plan.Sort(plan, sortKeys, Plan.UNLIMITED);
    }
    if (postponesSets) {
      plan = sets.expand(plan, results);
    }
    return postponesCalls
        ? Projection.of(context, limit.cut(plan), results, names)
        : limit.cut(Projection.of(context, plan, sets.read(results), names));
  }

  private static Column columnOf(Expr reference) {
    return ((Expr.ColumnRef) reference).column();
  }

  private Column column(Key key, List<Expr> results, Projection projection) {
    if (key.output() >= 0) {
      return columnOf(results.get(key.output()));
    }
    Expr value = sets.read(key.sort().value());
    Column column = projection.find(value);
    if (column == null && isDistinct) {
      throw Errors.at(
          key.offset(),
          SqlState.INVALID_COLUMN_REFERENCE,
          "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
    }
    return column == null ? projection.append(value, key.name()) : column;
  }

  /// `DISTINCT ON` keeps the rows that a window numbers 1.
  private Plan firstOfEach(Plan input, List<Column> partition, List<SortKey> sortKeys) {
    Set<Column> keys = Set.copyOf(partition);
    List<SortKey> rest = sortKeys.stream().dropWhile(key -> keys.contains(key.column())).toList();
    if (!rest.isEmpty() && sortKeys.size() - rest.size() < keys.size()) {
      throw Errors.at(
          distinctOn.getFirst().offset(),
          SqlState.INVALID_COLUMN_REFERENCE,
          "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
    }
    Column sequence =
        InputOrder.ordersPeers(scope, input, !rest.isEmpty())
            ? context.ids.newColumn("sequence", SqlType.BIGINT)
            : null;
    WindowCall number = Windows.counting(context, Windows.ROW_NUMBER);
    Plan numbered =
        new Plan.Window(
            sequence == null ? input : new Plan.RowNumber(input, sequence),
            partition,
            rest,
            sequence,
            List.of(number));
    return new Plan.Filter(
        numbered,
        new Expr.Compare(
            Comparison.EQUAL, number.output().ref(), new Expr.Literal(SqlType.BIGINT, 1L)));
  }
}
