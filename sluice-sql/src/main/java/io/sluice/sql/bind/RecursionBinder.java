package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds one query of a `WITH RECURSIVE`. If it refers to itself, it must be `seed UNION [ALL]
/// step`.
final class RecursionBinder {
  private final Context context;
  private final Query.Cte cte;
  private final String name;

  /// There while the step is bound.
  private @Nullable BoundQuery seed;

  private Plan.@Nullable WorkScan workScan;
  private int referenceOffset;

  RecursionBinder(Context context, Query.Cte cte) {
    this.context = context;
    this.cte = cte;
    this.name = cte.name().text();
  }

  BoundQuery bind(Query query, Scope scope) {
    QueryBinder queries = new QueryBinder(context);
    if (query instanceof Query.With with) {
      return new WithBinder(context).bind(with, scope, false, this::bind);
    }
    if (!(query instanceof Query.SetOperation(Query first, var rest) && isUnion(query))) {
      return queries.bind(query, scope);
    }
    context.nesting.enter(1, query.offset());
    BoundQuery start =
        queries.bind(Query.SetOperation.of(first, rest.subList(0, rest.size() - 1)), scope);
    seed = start;
    BoundQuery step = queries.bind(rest.getLast().query(), scope);
    context.nesting.leave(1);
    return workScan == null
        ? new SetOperations(context).union(List.of(start, step), List.of(rest.getLast()))
        : recursion(start, step, workScan, rest.getLast());
  }

  private static boolean isUnion(Query query) {
    return query instanceof Query.SetOperation operation
        && operation.rest().getLast().operator() == Query.SetOperator.UNION;
  }

  Rows previousRound(int offset, CteScope.@Nullable Barrier barrier) {
    referenceOffset = offset;
    if (seed == null) {
      throw outsideStep();
    }
    if (barrier != null) {
      throw misplaced("within " + barrier.construct());
    }
    if (workScan != null) {
      throw misplaced("more than once");
    }
    List<String> names = Cte.columnNames(cte, seed);
    List<Column> columns = new ArrayList<>();
    for (Column column : seed.plan().output()) {
      columns.add(context.ids.newColumn(names.get(columns.size()), typeOfAllRounds(column)));
    }
    workScan = new Plan.WorkScan(context.ids.newCteId(), name, List.copyOf(columns));
    return Rows.named(workScan, name, names, columns);
  }

  /// A scale or length that was only worked out for the seed would not hold later rounds' values.
  private SqlType typeOfAllRounds(Column seeded) {
    SqlType element = seeded.type().element();
    return element == null
        ? context.declaredModifiers.storedType(seeded)
        : SqlType.arrayOf(SqlType.of(element.kind()));
  }

  private SluiceException outsideStep() {
    Query body = cte.query() instanceof Query.With with ? with.body() : cte.query();
    if (body instanceof Query.Ordered ordered && isUnion(ordered.query())) {
      return Errors.unsupported(referenceOffset, "ORDER BY, LIMIT or OFFSET on a recursive query");
    }
    return isUnion(body)
        ? misplaced("within its non-recursive term")
        : Errors.at(
            cte.name().offset(),
            SqlState.INVALID_RECURSION,
            "recursive query \"%s\" does not have the form non-recursive-term UNION [ALL] recursive-term",
            name);
  }

  private SluiceException misplaced(String place) {
    return Errors.at(
        referenceOffset,
        SqlState.INVALID_RECURSION,
        "recursive reference to query \"%s\" must not appear %s",
        name,
        place);
  }

  private BoundQuery recursion(
      BoundQuery start, BoundQuery step, Plan.WorkScan work, Query.Branch branch) {
    if (Plans.preorder(step.plan()).stream().noneMatch(work::equals)) {
      throw misplaced("within a subquery");
    }
    SetOperations.checkWidth(start, step, branch);
    List<Expr> seedValues = new ArrayList<>();
    List<Expr> stepValues = new ArrayList<>();
    List<Column> output = new ArrayList<>();
    for (Column column : work.output()) {
      Operand seeded = start.results().get(output.size());
      Operand stepped = step.results().get(output.size());
      checkType(output.size(), seeded.with(column.ref()), stepped);
      if (!branch.keepsAll()) {
        Comparisons.requireEquality(column.type(), seeded.offset());
      }
      seedValues.add(context.casts.convert(seeded, column.type()));
      stepValues.add(context.casts.convert(stepped, column.type()));
      output.add(context.ids.newColumn(column.name(), column.type()));
    }
    Plan first = Projection.of(context, start.plan(), seedValues, start.names());
    Plan next = Projection.of(context, step.plan(), stepValues, start.names());
    Plan plan =
        new Plan.Recursive(
            work.cteId(),
            name,
            first,
            first.output(),
            next,
            next.output(),
            List.copyOf(output),
            !branch.keepsAll());
    return BoundQuery.of(plan, start.names(), cte.query().offset());
  }

  private void checkType(int index, Operand seeded, Operand stepped) {
    SqlType own = seeded.type();
    SqlType common = context.commonType.unify("UNION", List.of(seeded, stepped)).getFirst().type();
    boolean dropsModifier = own.precision() > 0 && !own.equals(stepped.type());
    if (dropsModifier || !common.equals(own)) {
      throw Errors.at(
              seeded.offset(),
              SqlState.DATATYPE_MISMATCH,
              "recursive query \"%s\" column %s has type %s in non-recursive term but type %s overall",
              name,
              index + 1,
              own,
              common.element() == null ? common.kind().sqlName() : common)
          .hint("Cast the output of the non-recursive term to the correct type.");
    }
  }
}
