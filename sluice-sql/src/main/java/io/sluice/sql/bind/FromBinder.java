package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds one `FROM` clause.
final class FromBinder {
  /// What functions and `LATERAL` subqueries see: the items to their left, and the outer queries.
  private record Sight(Scope lateral, boolean hasItems) {
    Sight after(Rows left) {
      return new Sight(hasItems ? lateral.beside(left) : lateral.with(left), true);
    }
  }

  private static final CteScope.Barrier OUTER_JOIN = new CteScope.Barrier("an outer join");

  private final Context context;
  private final Scope outer;

  /// How many outer joins may fill the present item with NULLs.
  private int nullableDepth;

  private boolean readsPreviousRound;

  FromBinder(Context context, Scope outer) {
    this.context = context;
    this.outer = outer;
  }

  Rows bind(List<FromItem> items) {
    if (items.isEmpty()) {
      return Rows.single();
    }
    int joins = items.size() - 1;
    context.nesting.enter(joins, items.getLast().offset());
    Sight start = new Sight(outer, false);
    Rows rows = bind(items.getFirst(), null, start);
    for (FromItem item : items.subList(1, items.size())) {
      Sight sight = start.after(rows);
      Rows right = bind(item, null, sight);
      rows =
          new JoinBinder(context, rows, right, item.offset())
              .lateral(sight.lateral().uses())
              .cross();
    }
    context.nesting.leave(joins);
    return rows;
  }

  /// Whether one of the items was a recursive query's reference to itself.
  boolean readsPreviousRound() {
    return readsPreviousRound;
  }

  private Rows bind(FromItem item, FromItem.@Nullable Aliased aliased, Sight sight) {
    Rows rows = rows(item, aliased, sight);
    boolean isNew =
        !(item instanceof FromItem.Aliased
            || item instanceof FromItem.Sampled
            || item instanceof FromItem.Join);
    if (aliased != null) {
      return context.blocks.add(aliased.alias().text(), rows);
    }
    return isNew && !rows.fields().isEmpty()
        ? context.blocks.add(rows.fields().getFirst().table(), rows)
        : rows;
  }

  private Rows rows(FromItem item, FromItem.@Nullable Aliased aliased, Sight sight) {
    String alias = aliased == null ? null : aliased.alias().text();
    return switch (item) {
      case FromItem.Table table ->
          context.nodeIds.addTo(rename(table(table.name(), alias), aliased));
      case FromItem.File file ->
          rename(new FileSources(context, outer).file(file.path(), alias), aliased);
      case FromItem.Functions functions -> {
        TableFunctions binder = new TableFunctions(context, sight.lateral(), functions);
        yield binder.allowingTableName(rename(binder.bind(alias), aliased));
      }
      case FromItem.Defined defined ->
          new JsonRecords(context, item.offset()).bind(defined, sight.lateral());
      case FromItem.Sampled sampled ->
          sample(bind(sampled.source(), null, sight), sampled.percent());
      case FromItem.Derived(Query query) -> rename(subquery(query, outer), aliased);
      case FromItem.Lateral(Query query) -> rename(subquery(query, sight.lateral()), aliased);
      case FromItem.Aliased inner -> rename(bind(inner.source(), inner, sight), aliased);
      case FromItem.Join join -> rename(join(join, sight), aliased);
    };
  }

  private Rows table(List<Name> name, @Nullable String alias) {
    Rows previous =
        name.size() == 1 ? barred(outer).cteScope().selfReference(name.getFirst()) : null;
    readsPreviousRound |= previous != null;
    return previous == null ? new Relations(context).read(name, alias, outer) : previous;
  }

  private Rows sample(Rows rows, Expression written) {
    int offset = written.offset();
    ExpressionBinder binder =
        new ExpressionBinder(context, Scope.empty(context), Clause.FUNCTION_IN_FROM);
    Expr percent = context.casts.require(binder.bind(written), SqlType.DOUBLE, "TABLESAMPLE");
    if (!(binder.constant(percent, offset).value() instanceof Double share)
        || !(share >= 0 && share <= 100)) {
      throw Errors.at(
          offset,
          SqlState.INVALID_TABLESAMPLE_ARGUMENT,
          "sample percentage must be between 0 and 100");
    }
    context.volatileCalls++;
    Expr chance = context.overloads.function("random", List.of(), offset).call();
    Expr isKept =
        new Expr.Compare(Comparison.LESS, chance, new Expr.Literal(SqlType.DOUBLE, share / 100));
    return new Rows(new Plan.Filter(rows.plan(), isKept), rows.fields(), rows.tables());
  }

  private Rows subquery(Query query, Scope scope) {
    return new QueryBinder(context).bind(query, barred(scope)).asRows("");
  }

  private Scope barred(Scope scope) {
    return nullableDepth > 0 ? scope.with(OUTER_JOIN) : scope;
  }

  private Rows join(FromItem.Join join, Sight sight) {
    context.nesting.enter(1, join.offset());
    boolean keepsRight = join.kind() == JoinKind.RIGHT || join.kind() == JoinKind.FULL;
    boolean keepsLeft = join.kind() == JoinKind.LEFT || join.kind() == JoinKind.FULL;
    Rows left = side(join.left(), keepsRight, sight);
    Sight afterLeft = sight.after(left);
    Rows right = side(join.right(), keepsLeft, afterLeft);
    List<Scope.Use> lateralUses = afterLeft.lateral().uses();
    if (keepsRight && !lateralUses.isEmpty()) {
      Scope.Use use = lateralUses.getFirst();
      throw Errors.at(
              use.offset(),
              SqlState.INVALID_COLUMN_REFERENCE,
              "invalid reference to FROM-clause entry for table \"%s\"",
              use.field().table())
          .hint("The combining JOIN type must be INNER or LEFT for a LATERAL reference.");
    }
    Rows joined =
        new JoinBinder(context, left, right, join.offset()).lateral(lateralUses).bind(join, outer);
    noteJoin(joined.plan());
    context.nesting.leave(1);
    return joined;
  }

  /// `USING` puts a projection above the join, and a lateral function takes its place.
  private void noteJoin(Plan plan) {
    if ((plan instanceof Plan.Project project ? project.input() : plan) instanceof Plan.Join join) {
      context.ids.hints().noteJoin(join);
    }
  }

  private Rows side(FromItem item, boolean isNullable, Sight sight) {
    int depth = nullableDepth;
    nullableDepth += isNullable ? 1 : 0;
    Rows rows = bind(item, null, sight);
    nullableDepth = depth;
    return rows;
  }

  private static Rows rename(Rows rows, FromItem.@Nullable Aliased aliased) {
    if (aliased == null) {
      return rows;
    }
    String alias = aliased.alias().text();
    List<String> names =
        Rows.rename(
            rows.names(),
            aliased.columns(),
            SqlState.INVALID_COLUMN_REFERENCE,
            "table \"" + alias + "\"");
    return Rows.named(rows.plan(), alias, names, rows.columns());
  }
}
