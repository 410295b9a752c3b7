package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.function.FunctionId;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Binds `UNION`, `INTERSECT` and `EXCEPT`, none of which needs an operator of its own.
final class SetOperations {
  private final Context context;

  SetOperations(Context context) {
    this.context = context;
  }

  BoundQuery bind(Query.SetOperation operation, Scope outer) {
    List<Query.Branch> rest = operation.rest();
    int levels = (int) rest.stream().filter(branch -> !isUnion(branch)).count();
    context.nesting.enter(levels, operation.offset());
    int lastCounting = rest.size() - 1;
    while (lastCounting >= 0 && !countsRows(rest.get(lastCounting))) {
      lastCounting--;
    }
    Scope counted = lastCounting < 0 ? outer : barred(outer, rest.get(lastCounting));
    QueryBinder queries = new QueryBinder(context);
    List<BoundQuery> run = new ArrayList<>(List.of(queries.bind(operation.first(), counted)));
    for (int i = 0; i < rest.size(); i++) {
      Query.Branch branch = rest.get(i);
      Scope scope = i <= lastCounting ? counted : outer;
      BoundQuery right =
          queries.bind(
              branch.query(),
              branch.operator() == Query.SetOperator.EXCEPT ? barred(scope, branch) : scope);
      checkWidth(run.getFirst(), right, branch);
      if (isUnion(branch)) {
        run.add(right);
      } else {
        BoundQuery left = union(run, rest.subList(i + 1 - run.size(), i));
        run = new ArrayList<>(List.of(compare(left, right, branch)));
      }
    }
    context.nesting.leave(levels);
    return union(run, rest.subList(rest.size() + 1 - run.size(), rest.size()));
  }

  private static boolean isUnion(Query.Branch branch) {
    return branch.operator() == Query.SetOperator.UNION;
  }

  private static boolean countsRows(Query.Branch branch) {
    return branch.keepsAll() && !isUnion(branch);
  }

  private static Scope barred(Scope scope, Query.Branch branch) {
    return scope.with(new CteScope.Barrier(branch.operator().name()));
  }

  static void checkWidth(BoundQuery left, BoundQuery right, Query.Branch branch) {
    if (left.names().size() != right.names().size()) {
      throw Errors.at(
          branch.query().offset(),
          SqlState.SYNTAX_ERROR,
          "each %s query must have the same number of columns",
          branch.operator());
    }
  }

  /// `a UNION ALL b UNION c UNION ALL d` is the distinct rows of `a`, `b` and `c`, and then `d`.
  ///
  /// @param branches those of the queries after the first
  BoundQuery union(List<BoundQuery> queries, List<Query.Branch> branches) {
    if (branches.isEmpty()) {
      return queries.getFirst();
    }
    checkWidth(queries.get(0), queries.get(1), branches.getFirst());
    List<String> names = queries.getFirst().names();
    int offset = branches.getFirst().query().offset();
    List<Plan> inputs = alike(queries, Query.SetOperator.UNION);
    for (int i = branches.size() - 1; i >= 0; i--) {
      if (!branches.get(i).keepsAll()) {
        List<Plan> merged = inputs.subList(0, i + 2);
        Plan all = concatenate(context, merged, names);
        requireEquality(all, offset);
        merged.clear();
        inputs.addFirst(distinct(all));
        break;
      }
    }
    return BoundQuery.of(concatenate(context, inputs, names), names, offset);
  }

  /// The queries' plans, with the same types. As in PostgreSQL the first two are matched on their
  /// own, so a column that is unknown in both is text.
  private List<Plan> alike(List<BoundQuery> queries, Query.SetOperator operator) {
    List<List<Operand>> rows = new ArrayList<>();
    queries.forEach(query -> rows.add(query.results()));
    List<Operand> first = new ArrayList<>(rows.getFirst());
    for (int i = 0; i < first.size(); i++) {
      if (rows.get(1).get(i).isUnknown()) {
        first.set(i, first.get(i).with(context.casts.known(first.get(i))));
      }
    }
    rows.set(0, first);
    List<List<Expr>> typed = unifyColumns(context, operator.name(), rows);
    List<Plan> inputs = new ArrayList<>();
    for (BoundQuery query : queries) {
      inputs.add(
          Projection.of(
              context, query.plan(), typed.get(inputs.size()), queries.getFirst().names()));
    }
    return inputs;
  }

  private BoundQuery compare(BoundQuery left, BoundQuery right, Query.Branch branch) {
    int offset = branch.query().offset();
    List<Plan> sides = alike(List.of(left, right), branch.operator());
    requireEquality(sides.getFirst(), offset);
    boolean intersects = branch.operator() == Query.SetOperator.INTERSECT;
    Plan plan =
        branch.keepsAll()
            ? byCounts(sides, intersects, left.names(), offset)
            : byJoin(sides.getFirst(), sides.getLast(), intersects);
    return BoundQuery.of(plan, left.names(), offset);
  }

  /// Duplicates go before the join, which can then build its table from whichever side is smaller.
  private static Plan byJoin(Plan left, Plan right, boolean intersects) {
    List<Column> others = right.output();
    List<Expr> equal = new ArrayList<>();
    for (Column column : left.output()) {
      equal.add(
          new Expr.Compare(Comparison.NOT_DISTINCT, column.ref(), others.get(equal.size()).ref()));
    }
    return new Plan.Join(
        intersects ? JoinKind.SEMI : JoinKind.ANTI,
        isDistinct(left) ? left : distinct(left),
        right,
        List.of(),
        Exprs.and(equal),
        null);
  }

  private static boolean isDistinct(Plan plan) {
    return plan instanceof Plan.Join join
        ? !join.kind().outputsRight() && isDistinct(join.left())
        : plan instanceof Plan.Aggregate;
  }

  /// Counts each row on both sides in one grouping, and repeats it as often as is left.
  private Plan byCounts(List<Plan> sides, boolean intersects, List<String> names, int offset) {
    List<Plan> tagged = new ArrayList<>();
    for (Plan side : sides) {
      Projection projection = Projection.extending(context, side);
      projection.append(tagged.isEmpty() ? Expr.TRUE : Expr.FALSE, "is_left");
      projection.append(tagged.isEmpty() ? Expr.FALSE : Expr.TRUE, "is_right");
      tagged.add(projection.build());
    }
    Plan both =
        concatenate(
            context, tagged, tagged.getFirst().output().stream().map(Column::name).toList());
    List<Column> keys = both.output().subList(0, names.size());
    List<AggregateCall> counts = new ArrayList<>();
    for (Column tag : both.output().subList(names.size(), names.size() + 2)) {
      Column count = context.ids.newColumn("count", SqlType.BIGINT);
      counts.add(
          new AggregateCall(
              count,
              new FunctionId("count", List.of()),
              List.of(),
              false,
              tag,
              List.of(),
              List.of(),
              Position.NONE));
    }
    List<Operand> totals =
        counts.stream().map(call -> new Operand(call.output().ref(), offset)).toList();
    Expr copies =
        (intersects
                ? context.overloads.function("least", totals, offset)
                : context.overloads.operator("-", totals, offset))
            .call();
    Plan counted =
        new Plan.Aggregate(both, List.copyOf(keys), List.copyOf(counts), Plan.Phase.SINGLE);
    Plan repeated =
        new SetCalls(context).expand(counted, List.of(SetCalls.countTo(context, copies, offset)));
    return Projection.of(context, repeated, keys.stream().<Expr>map(Column::ref).toList(), names);
  }

  private static void requireEquality(Plan plan, int offset) {
    plan.output().forEach(column -> Comparisons.requireEquality(column.type(), offset));
  }

  /// An aggregate without keys would give a row even for no input.
  private static Plan distinct(Plan input) {
    return input.output().isEmpty()
        ? new Plan.Limit(input, 1, 0)
        : new Plan.Aggregate(input, input.output(), List.of(), Plan.Phase.SINGLE);
  }

  /// The inputs' columns have the same types.
  static Plan concatenate(Context context, List<Plan> inputs, List<String> names) {
    if (inputs.size() == 1) {
      return inputs.getFirst();
    }
    List<List<Column>> sources = inputs.stream().map(Plan::output).toList();
    List<Column> output =
        IntStream.range(0, sources.getFirst().size())
            .mapToObj(
                i ->
                    context.copy(
                        sources.stream().map(source -> source.get(i)).toList(), names.get(i)))
            .toList();
    return new Plan.UnionAll(List.copyOf(inputs), sources, output);
  }

  /// Converts each column of equally long rows to its common type.
  static List<List<Expr>> unifyColumns(
      Context context, String construct, List<List<Operand>> rows) {
    List<List<Expr>> columns = new ArrayList<>();
    for (int i = 0; i < rows.getFirst().size(); i++) {
      int index = i;
      columns.add(
          context.commonType.unify(construct, rows.stream().map(row -> row.get(index)).toList()));
    }
    List<List<Expr>> typed = new ArrayList<>(rows.size());
    Expr[] cells = new Expr[columns.size()];
    for (int row = 0; row < rows.size(); row++) {
      for (int i = 0; i < cells.length; i++) {
        cells[i] = columns.get(i).get(row);
      }
      typed.add(List.of(cells));
    }
    return typed;
  }
}
