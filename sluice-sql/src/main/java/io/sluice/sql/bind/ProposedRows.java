package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Frame;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SetCall;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.function.Intrinsics;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The rows that an `INSERT … ON CONFLICT` proposes, and how they conflict with each other. They
/// are numbered, since the earlier of two wins.
final class ProposedRows {
  private static final Frame WHOLE_PARTITION =
      new Frame(
          Frame.Unit.RANGE,
          new Frame.Bound(Frame.Reach.UNBOUNDED_PRECEDING, null),
          new Frame.Bound(Frame.Reach.UNBOUNDED_FOLLOWING, null),
          Frame.Exclusion.NO_OTHERS);

  private final Context context;
  private final List<Column> columns;
  private final boolean isSingle;
  private final Column place;
  private final Plan plan;

  /// @param source puts out the table's columns
  ProposedRows(Context context, Plan source, Expr requirement) {
    this.context = context;
    columns = source.output();
    isSingle = isSingle(source);
    place = context.ids.newColumn("place", SqlType.BIGINT);
    Plan checked = requirement.equals(Expr.TRUE) ? source : new Plan.Filter(source, requirement);
    plan = isSingle ? checked : new Plan.RowNumber(checked, place);
  }

  Plan plan() {
    return plan;
  }

  /// Whether a row of the table has a proposed row's key.
  Expr matches(Index index, List<Column> stored) {
    Comparison operator = index.nullsAreDistinct() ? Comparison.EQUAL : Comparison.NOT_DISTINCT;
    return Exprs.and(
        index.ordinals().stream()
            .<Expr>map(
                ordinal ->
                    new Expr.Compare(
                        operator, columns.get(ordinal).ref(), stored.get(ordinal).ref()))
            .toList());
  }

  /// Keeps the rows that act, and raises 21000 for one that has the key of an earlier one that did.
  Plan actingOnce(Plan rows, Index index, Expr condition) {
    if (isSingle) {
      return new Plan.Filter(rows, condition);
    }
    Projection marked = Projection.extending(context, rows);
    Column acts = marked.append(condition, "acts");
    WindowCall first = overKey("min", acts);
    SluiceException repeated =
        new SluiceException(
                SqlState.CARDINALITY_VIOLATION,
                "ON CONFLICT DO UPDATE command cannot affect row a second time")
            .hint(
                "Ensure that no rows proposed for insertion within the same command have duplicate constrained values.");
    Expr test =
        new Expr.Case(
            List.of(new Expr.When(follows(first, index), Intrinsics.raise(repeated))), acts.ref());
    return inOrder(new Plan.Filter(byKey(marked.build(), index, List.of(first)), test), place);
  }

  /// Keeps each row that shares no key with an earlier one that is kept, and only the table's
  /// columns.
  Plan firstOfEachKey(Plan rows, List<Index> indexes) {
    if (isSingle) {
      return rows;
    }
    if (indexes.size() > 1) {
      return winners(rows, indexes);
    }
    WindowCall first = overKey("min", null);
    Index index = indexes.getFirst();
    return only(
        columns,
        inOrder(
            new Plan.Filter(
                byKey(rows, index, List.of(first)), new Expr.Not(follows(first, index))),
            place));
  }

  /// A row that loses on one key leaves its others free, so the rows that share any key must be
  /// tried one after another.
  private Plan winners(Plan rows, List<Index> indexes) {
    List<Expr> firsts = new ArrayList<>();
    for (Index index : indexes) {
      WindowCall first = overKey("min", null);
      WindowCall last = overKey("max", null);
      rows = byKey(rows, index, List.of(first, last));
      Expr isShared =
          Exprs.and(
              List.of(
                  hasKey(index),
                  new Expr.Compare(Comparison.LESS, first.output().ref(), last.output().ref())));
      firsts.add(
          new Expr.Case(
              List.of(new Expr.When(isShared, first.output().ref())),
              new Expr.Literal(SqlType.BIGINT, null)));
    }
    Projection claiming = Projection.extending(context, rows);
    List<Column> claims = firsts.stream().map(first -> claiming.append(first, "claim")).toList();
    List<Column> sources =
        Stream.of(List.of(place), claims, columns).flatMap(List::stream).toList();

    Plan claimed = claiming.build();

    List<Column> copies = copies(sources);
    List<Column> contested = copies(sources.subList(0, 1 + claims.size()));
    int id = context.ids.newCteId();
    Plan won =
        won(new Plan.CteScan(id, "proposed", contested, sources.subList(0, contested.size())));
    Expr isKept =
        Exprs.or(
            List.of(
                isAlone(copies.subList(1, contested.size())),
                new Expr.AnySubquery(
                    copies.getFirst().ref(), Comparison.EQUAL, won, Position.NONE)));
    Plan kept =
        new Plan.With(
            id,
            "proposed",
            Plan.Materialization.ALWAYS,
            Site.COORDINATOR,
            claimed,
            new Plan.Filter(new Plan.CteScan(id, "proposed", copies, sources), isKept));
    return only(copies.subList(contested.size(), copies.size()), inOrder(kept, copies.getFirst()));
  }

  /// @param rows have a place and then their claims
  private Plan won(Plan rows) {
    List<Column> claims = rows.output().subList(1, rows.output().size());
    // Of rows with the very same claims, only the first can win.
    AggregateCall first = aggregate("min", rows.output().getFirst(), List.of());
    Plan candidates =
        new Plan.Aggregate(
            new Plan.Filter(rows, new Expr.Not(isAlone(claims))),
            claims,
            List.of(first),
            Plan.Phase.SINGLE);
    List<AggregateCall> arrays =
        Stream.concat(Stream.of(first.output()), claims.stream())
            .map(
                column ->
                    aggregate(
                        "array_agg", column, List.of(new SortKey(first.output(), false, false))))
            .toList();
    Plan places =
        Projection.of(
            context,
            new Plan.Aggregate(candidates, List.of(), arrays, Plan.Phase.SINGLE),
            List.of(
                Intrinsics.winners(
                    arrays.stream().<Expr>map(call -> call.output().ref()).toList())),
            List.of("winners"));
    Column winner = context.ids.newColumn("winner", SqlType.BIGINT);
    SetCall unnest =
        new SetCall(
            winner,
            function("unnest", places.output().getFirst()).signature().id(),
            places.output(),
            Position.NONE);
    return only(List.of(winner), new Plan.Expand(places, List.of(unnest), null));
  }

  private List<Column> copies(List<Column> sources) {
    return sources.stream().map(each -> context.copy(List.of(each), each.name())).toList();
  }

  private static Expr isAlone(List<Column> claims) {
    return Exprs.and(claims.stream().<Expr>map(claim -> new Expr.IsNull(claim.ref())).toList());
  }

  private Expr follows(WindowCall first, Index index) {
    return Exprs.and(
        List.of(
            hasKey(index), new Expr.Compare(Comparison.LESS, first.output().ref(), place.ref())));
  }

  /// False for a key that equals no other.
  private Expr hasKey(Index index) {
    return index.nullsAreDistinct()
        ? Exprs.and(
            key(index).stream()
                .<Expr>map(part -> new Expr.Not(new Expr.IsNull(part.ref())))
                .toList())
        : Expr.TRUE;
  }

  private List<Column> key(Index index) {
    return index.ordinals().stream().map(columns::get).toList();
  }

  private Plan byKey(Plan rows, Index index, List<WindowCall> calls) {
    return new Plan.Window(rows, key(index), List.of(), null, calls);
  }

  private static Plan only(List<Column> columns, Plan rows) {
    return new Plan.Project(rows, columns.stream().map(Plan.Assignment::identity).toList());
  }

  private static Plan inOrder(Plan rows, Column place) {
    return new Plan.Sort(rows, List.of(new SortKey(place, false, false)), Plan.UNLIMITED);
  }

  private WindowCall overKey(String name, @Nullable Column filter) {
    return new WindowCall(
        context.ids.newColumn(name, SqlType.BIGINT),
        function(name, place).signature().id(),
        List.of(place),
        filter,
        WHOLE_PARTITION,
        Position.NONE);
  }

  private AggregateCall aggregate(String name, Column argument, List<SortKey> order) {
    Overloads.Match match = function(name, argument);
    return new AggregateCall(
        context.ids.newColumn(name, match.type()),
        match.signature().id(),
        List.of(argument),
        false,
        null,
        order,
        List.of(),
        Position.NONE);
  }

  private Overloads.Match function(String name, Column argument) {
    return context.overloads.function(name, List.of(new Operand(argument.ref(), 0)), 0);
  }

  private static boolean isSingle(Plan source) {
    return source instanceof Plan.Project project
        ? isSingle(project.input())
        : source instanceof Plan.Values values && values.rows().size() == 1;
  }
}
