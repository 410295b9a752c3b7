package io.sluice.exec.query;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.NeededColumns;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/// Follows one key of a join down its probe side, to where rows can be tested soonest. It reads
/// nothing but the plan, so every node finds the same.
final class KeyPushdown {
  private static final int TEXT_BYTES = 16;

  /// A guess at how far a partial aggregate shrinks what is sent.
  private static final int ROWS_PER_GROUP = 4;

  private final NeededColumns needed;
  private final Plan.Join origin;
  private final int keyIndex;
  private final List<KeyTarget> targets = new ArrayList<>();

  private KeyPushdown(NeededColumns needed, Plan.Join origin, int keyIndex) {
    this.needed = needed;
    this.origin = origin;
    this.keyIndex = keyIndex;
  }

  static List<KeyTarget> targetsOf(Plan.Join join, Site site, NeededColumns needed) {
    List<KeyTarget> all = new ArrayList<>();
    for (int key = 0; join.kind().dropsUnmatchedLeft() && key < join.keys().size(); key++) {
      KeyPushdown pushdown = new KeyPushdown(needed, join, key);
      pushdown.push(
          join.left(),
          join.keys().get(key).left(),
          new KeyTarget.Way(site, false, List.of(), 0, false));
      all.addAll(pushdown.targets);
    }
    return all;
  }

  static boolean isNegotiated(Plan.Join join) {
    return join.left() instanceof Plan.Stream stream
        && stream.routing() instanceof JoinRouting routing
        && routing.role() == JoinRouting.Role.PROBE;
  }

  /// Returns whether the column is tested in or below the node.
  private boolean push(Plan node, Column column, KeyTarget.Way way) {
    boolean isTested =
        switch (node) {
          case Plan.Scan scan -> takesFilters(scan) && add(scan, column, way);
          case Plan.Filter(Plan.Scan scan, _) -> takesFilters(scan) && add(scan, column, way);
          case Plan.Filter(var input, var predicate) ->
              push(input, column, past(List.of(predicate), way));
          case Plan.Project project -> project(project, column, way);
          case Plan.Join join -> join(join, column, way);
          case Plan.Aggregate aggregate ->
              aggregate.keys().contains(column)
                  && checked(
                      aggregate,
                      aggregate.input(),
                      column,
                      way.costing(way.rowBytes() / ROWS_PER_GROUP));
          case Plan.Window window ->
              window.partition().contains(column) && checked(window, window.input(), column, way);
          case Plan.UnionAll union -> union(union, column, way);
          case Plan.With with -> push(with.body(), column, way);
          case Plan.Share share -> push(share.input(), column, way);
          case Plan.Stream stream -> push(stream.input(), column, through(stream, way));
          default -> false;
        };
    // Outside a scan, a test only pays if it keeps rows from moving.
    boolean mayMove = way.crossesNodes() || isNegotiated(origin) && node != origin.left();
    return isTested || mayMove && add(node, column, way);
  }

  private static boolean takesFilters(Plan.Scan scan) {
    return !(scan.relation() instanceof FileSet files) || files.format() == FileFormat.PARQUET;
  }

  private boolean add(Plan node, Column column, KeyTarget.Way way) {
    return targets.add(new KeyTarget(node, column, keyIndex, way, false));
  }

  private boolean project(Plan.Project project, Column column, KeyTarget.Way way) {
    return project.assignments().get(project.output().indexOf(column)).value()
            instanceof Expr.ColumnRef(Column source)
        && push(
            project.input(), source, past(NeededColumns.values(project, needed.of(project)), way));
  }

  private boolean union(Plan.UnionAll union, Column column, KeyTarget.Way way) {
    int position = union.output().indexOf(column);
    boolean isTested = false;
    for (int i = 0; i < union.inputs().size(); i++) {
      isTested |= push(union.inputs().get(i), union.sources().get(i).get(position), way);
    }
    return isTested;
  }

  private boolean join(Plan.Join join, Column column, KeyTarget.Way way) {
    JoinKind kind = join.kind();
    Set<Column> equal = new LinkedHashSet<>(List.of(column));
    if (kind == JoinKind.INNER || kind == JoinKind.SEMI || kind == JoinKind.RIGHT_SEMI) {
      for (Plan.JoinKey key : join.keys()) {
        if (key.left().equals(column) || key.right().equals(column)) {
          Collections.addAll(equal, key.left(), key.right());
        }
      }
    }
    KeyTarget.Way below =
        kind == JoinKind.SINGLE ? way.raising(true) : past(List.of(join.residual()), way);
    boolean isTested = false;
    for (Plan side : kind == JoinKind.SINGLE ? List.of(join.left()) : join.inputs()) {
      boolean isExtended =
          kind == JoinKind.FULL || kind == (side == join.left() ? JoinKind.RIGHT : JoinKind.LEFT);
      for (Column source : needed.of(side).stream().filter(equal::contains).toList()) {
        if (!isExtended) {
          isTested |= push(side, source, below);
        } else if (!origin.keys().get(keyIndex).nullsEqual()) {
          // The row that loses its match gets a NULL in the column, and is dropped all the same.
          isTested |= checked(join, side, source, below);
        }
      }
    }
    return isTested;
  }

  /// For a node that makes wrong rows of a thinned input, such as the sum of half a group. They are
  /// among those that the join drops, but nothing that can fail may see them.
  private boolean checked(Plan node, Plan input, Column column, KeyTarget.Way way) {
    boolean isTested = push(input, column, way.raising(false));
    if (isTested && way.mayRaise()) {
      targets.add(new KeyTarget(node, column, keyIndex, way, true));
    }
    return isTested;
  }

  private static KeyTarget.Way past(List<Expr> computed, KeyTarget.Way way) {
    Predicate<Expr> mayRaise = part -> part instanceof Expr.Call || part instanceof Expr.Cast;
    return way.raising(
        way.mayRaise() || computed.stream().anyMatch(expr -> Exprs.anyMatch(expr, mayRaise)));
  }

  private KeyTarget.Way through(Plan.Stream stream, KeyTarget.Way way) {
    boolean crosses = way.crossesNodes() || stream.senders() != way.site();
    List<Plan.Stream> dormant = new ArrayList<>(way.dormant());
    if (stream != origin.left() || !isNegotiated(origin)) {
      if (!crosses && stream.routing() instanceof JoinRouting routing && routing.isDormant()) {
        dormant.add(stream);
      } else {
        crosses = true;
      }
    }
    int rowBytes =
        needed.of(stream).stream()
            .mapToInt(column -> column.type().lanes())
            .map(lanes -> lanes == 0 ? TEXT_BYTES : lanes * Long.BYTES)
            .sum();
    return new KeyTarget.Way(stream.senders(), crosses, dormant, rowBytes, way.mayRaise());
  }
}
