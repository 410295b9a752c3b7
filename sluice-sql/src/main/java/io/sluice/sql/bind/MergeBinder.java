package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.NeededColumns;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Binds one `MERGE`: a join, a column that says which clause each row takes, and the row that the
/// clause stores. Every target row that a clause takes is deleted.
final class MergeBinder {
  private final Context context;
  private final Modification.Merge merge;
  private final Scope outer;
  private final TargetRows target;
  private final TableDefinition table;
  private final Rows source;

  /// NULL where the source has no row.
  private final Column inSource;

  private final Rows joined;

  MergeBinder(Context context, Modification.Merge merge, Scope outer) {
    this.context = context;
    this.merge = merge;
    this.outer = outer;
    target = TargetRows.scan(context, merge.target(), ModificationBinder.action(merge));
    table = target.table();
    Rows given = new FromBinder(context, outer).bind(List.of(merge.source()));
    Projection marked = Projection.extending(context, given.plan());
    inSource = marked.append(Expr.TRUE, "in_source");
    source = new Rows(marked.build(), given.fields(), given.tables());
    FromItem.Join join =
        new FromItem.Join(
            joinKind(merge),
            merge.source(),
            merge.source(),
            new FromItem.On(merge.on()),
            merge.offset());
    joined = new JoinBinder(context, source, target.rows(), merge.offset()).bind(join, outer);
  }

  BoundQuery bind(Returning returning) {
    Projection chosen = Projection.extending(context, joined.plan());
    Column clause = chosen.append(choice(), "clause");
    Plan acting = new Plan.Filter(chosen.build(), new Expr.Not(new Expr.IsNull(clause.ref())));

    List<Plan> subqueries = new ArrayList<>();
    List<List<Expr>> rows = new ArrayList<>();
    for (Modification.When when : merge.clauses()) {
      Expr takes = takes(clause, rows.size());
      rows.add(row(when, query -> subqueries.add(new Plan.Filter(query, takes))));
    }
    Projection stored =
        Projection.extending(context, ModificationBinder.joinRows(acting, subqueries));
    List<Column> latest = new ArrayList<>();
    for (ColumnDefinition column : table.columns()) {
      int ordinal = latest.size();
      latest.add(
          stored.append(
              byClause(clause, i -> rows.get(i).get(ordinal), column.type()), column.name()));
    }
    Column action =
        stored.append(
            byClause(clause, i -> text(actionName(merge.clauses().get(i))), SqlType.TEXT),
            "action");
    Column isKept =
        stored.append(
            byClause(
                clause,
                i -> stores(merge.clauses().get(i)) ? Expr.TRUE : Expr.FALSE,
                SqlType.BOOLEAN),
            "is_kept");

    Projection versions = Projection.extending(context, stored.build());
    List<Column> after = new ArrayList<>();
    for (Column column : latest) {
      Expr value =
          new Expr.Case(
              List.of(new Expr.When(isKept.ref(), column.ref())),
              new Expr.Literal(column.type(), null));
      after.add(versions.append(value, column.name()));
    }
    Plan plan = versions.build();
    Rows visible =
        new JoinBinder(context, source, returning.row(plan, table, latest), merge.offset()).cross();
    Map<String, List<Field>> tables = new HashMap<>(visible.tables());
    tables.put("merge action", List.of(new Field("", "name", action)));
    Rows result = new Rows(plan, visible.fields(), tables);
    if (returning.isWanted() && stores()) {
      return returnFromCopy(returning, result, latest, after, isKept);
    }
    return returning.bind(
        result,
        table,
        target.rows().columns(),
        after,
        input ->
            stores()
                ? insert(delete(input, true), latest, isKept)
                : delete(input, returning.isWanted()));
  }

  private static JoinKind joinKind(Modification.Merge merge) {
    Set<Modification.Match> matches =
        merge.clauses().stream().map(Modification.When::match).collect(Collectors.toSet());
    if (matches.contains(Modification.Match.ONLY_SOURCE)) {
      return matches.contains(Modification.Match.ONLY_TARGET) ? JoinKind.FULL : JoinKind.LEFT;
    }
    return matches.contains(Modification.Match.ONLY_TARGET) ? JoinKind.RIGHT : JoinKind.INNER;
  }

  /// The index of the first clause that applies; NULL if there is none, or it does nothing.
  private Expr choice() {
    Expr none = new Expr.Literal(SqlType.INTEGER, null);
    Set<Modification.Match> settled = new HashSet<>();
    List<Expr.When> branches = new ArrayList<>();
    for (Modification.When when : merge.clauses()) {
      if (settled.contains(when.match())) {
        throw Errors.at(
            when.offset(),
            SqlState.SYNTAX_ERROR,
            "unreachable WHEN clause specified after unconditional WHEN clause");
      }
      Expr applies = matches(when.match());
      if (when.condition() == null) {
        settled.add(when.match());
      } else {
        Expr condition =
            new ExpressionBinder(context, scopeOf(when), Clause.MERGE_WHEN)
                .condition(when.condition(), "WHEN");
        // Unlike AND, this never tries the condition on other rows.
        applies = new Expr.Case(List.of(new Expr.When(applies, condition)), Expr.FALSE);
      }
      branches.add(
          new Expr.When(
              applies, when.action() instanceof Modification.Skip ? none : index(branches.size())));
    }
    return new Expr.Case(List.copyOf(branches), none);
  }

  private Expr matches(Modification.Match match) {
    Expr lacksTarget = new Expr.IsNull(target.id().ref());
    Expr lacksSource = new Expr.IsNull(inSource.ref());
    return switch (match) {
      case BOTH -> new Expr.And(List.of(new Expr.Not(lacksTarget), new Expr.Not(lacksSource)));
      case ONLY_SOURCE -> lacksTarget;
      case ONLY_TARGET -> lacksSource;
    };
  }

  private Scope scopeOf(Modification.When when) {
    return outer.with(
        switch (when.match()) {
          case BOTH -> joined;
          case ONLY_SOURCE -> source;
          case ONLY_TARGET -> target.rows();
        });
  }

  /// The row that the clause stores, or else the one that was there.
  private List<Expr> row(Modification.When when, Consumer<Plan> joinRow) {
    RowValues values = new RowValues(context, table);
    return switch (when.action()) {
      case Modification.Change(var assignments) ->
          values.updated(target.values(), assignments, scopeOf(when), joinRow);
      case Modification.Add(var listed, var overriding, var given) -> {
        List<ColumnDefinition> columns = InsertBinder.targets(table, listed);
        InsertBinder.checkWidth(given.stream().map(Expression::offset).toList(), listed, columns);
        List<Operand> operands =
            values.bindAll(RowValues.inserted(given, columns, overriding), columns, scopeOf(when));
        yield values.complete(
            columns, InsertBinder.assign(values, operands, columns), when.offset());
      }
      case Modification.Remove _, Modification.Skip _ -> target.values();
    };
  }

  private Expr byClause(Column clause, IntFunction<Expr> value, SqlType type) {
    List<Expr.When> branches =
        IntStream.range(0, merge.clauses().size())
            .mapToObj(i -> new Expr.When(takes(clause, i), value.apply(i)))
            .toList();
    return new Expr.Case(branches, new Expr.Literal(type, null));
  }

  private boolean stores() {
    return merge.clauses().stream().anyMatch(MergeBinder::stores);
  }

  private static boolean stores(Modification.When when) {
    return when.action() instanceof Modification.Change
        || when.action() instanceof Modification.Add;
  }

  private Plan delete(Plan input, boolean returns) {
    return new Plan.Delete(input, table, target.id(), Plan.Repeats.FAIL, returns);
  }

  private Plan insert(Plan input, List<Column> columns, Column isKept) {
    return new Plan.Insert(
        new Plan.Filter(input, isKept.ref()), table, List.copyOf(columns), false);
  }

  /// Rows that are only deleted are returned too, so the insert and the list each read a CTE.
  private BoundQuery returnFromCopy(
      Returning returning, Rows rows, List<Column> latest, List<Column> after, Column isKept) {
    int id = context.ids.newCteId();
    Plan.CteScan stored = scan(id, rows.plan());
    Plan insert =
        insert(stored, copiesIn(stored, latest), copiesIn(stored, List.of(isKept)).getFirst());
    Plan.CteScan returned = scan(id, rows.plan());
    Map<String, List<Field>> tables = new HashMap<>(rows.tables());
    tables.replaceAll((_, fields) -> fieldsIn(returned, fields));
    return returning.bind(
        new Rows(returned, fieldsIn(returned, rows.fields()), tables),
        table,
        copiesIn(returned, target.rows().columns()),
        copiesIn(returned, after),
        input ->
            with(
                id,
                "merged",
                delete(rows.plan(), true),
                with(context.ids.newCteId(), "stored", insert, input)));
  }

  private Plan.CteScan scan(int id, Plan definition) {
    List<Column> sources = definition.output();
    return new Plan.CteScan(
        id,
        "merged",
        sources.stream().map(each -> context.copy(List.of(each), each.name())).toList(),
        sources);
  }

  private static List<Column> copiesIn(Plan.CteScan scan, List<Column> columns) {
    return NeededColumns.sourcesOf(
        columns, /* output= */ scan.sources(), /* sources= */ scan.output());
  }

  private static List<Field> fieldsIn(Plan.CteScan scan, List<Field> fields) {
    return fields.stream()
        .map(
            each ->
                new Field(
                    each.table(), each.name(), copiesIn(scan, List.of(each.column())).getFirst()))
        .toList();
  }

  private static Plan with(int id, String name, Plan definition, Plan body) {
    return new Plan.With(id, name, Plan.Materialization.ALWAYS, Site.COORDINATOR, definition, body);
  }

  private static String actionName(Modification.When when) {
    return switch (when.action()) {
      case Modification.Change _ -> "UPDATE";
      case Modification.Add _ -> "INSERT";
      case Modification.Remove _, Modification.Skip _ -> "DELETE";
    };
  }

  private static Expr takes(Column clause, int index) {
    return new Expr.Compare(Comparison.EQUAL, clause.ref(), index(index));
  }

  private static Expr index(long index) {
    return new Expr.Literal(SqlType.INTEGER, index);
  }

  private static Expr text(String text) {
    return new Expr.Literal(SqlType.TEXT, text);
  }
}
