package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Position;
import io.sluice.plan.Routing;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.Volatility;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Where a delete marks its rows. Any node can mark any row, but all the repeats of a row must
/// reach one node, for it to be changed and counted once.
final class DeletePaths {
  /// How often a row of the table can stand among an operator's rows.
  private enum Copies {
    ONE,
    ON_ONE_NODE,
    ON_SEVERAL_NODES
  }

  private static final FunctionId RANDOM = new FunctionId("random", List.of());

  private final Cluster cluster;
  private final Plan root;

  DeletePaths(Cluster cluster, Plan root) {
    this.cluster = cluster;
    this.root = root;
  }

  List<Candidate> candidates(Plan.Delete delete, List<Candidate> inputs) {
    List<Plan.Delete> ofTable = new ArrayList<>();
    for (Plan node : Plans.preorder(root)) {
      if (node instanceof Plan.Delete other && other.table().id() == delete.table().id()) {
        ofTable.add(other);
      }
    }
    // Several deletes must also agree on each row's node.
    boolean mustMeet =
        ofTable.size() > 1 && !ofTable.stream().allMatch(each -> staysAtHome(each.input()));
    boolean mayMove =
        cluster.tuning().streams()
            && ofTable.stream().noneMatch(each -> cluster.orders().mustKeep(each.input()));
    List<Candidate> candidates = new ArrayList<>();
    for (Candidate input : inputs) {
      Candidate placed = input.once();
      if (mustMeet || !canMarkInPlace(delete, placed)) {
        placed = mayMove ? moved(delete, placed, mustMeet) : cluster.toCoordinator(placed);
      }
      candidates.add(cluster.above(delete, placed, 0));
    }
    return candidates;
  }

  private Candidate moved(Plan.Delete delete, Candidate input, boolean mustGoById) {
    if (mustGoById) {
      return cluster.redistribute(input, List.of(delete.rowId()), delete.input());
    }
    if (delete.repeats() == Plan.Repeats.SKIP) {
      return cluster.redistribute(input, meetingKey(delete), delete.input());
    }
    // The new rows of a MERGE have no id, and would all go to one node.
    Expr random =
        new Expr.Call(RANDOM, List.of(), SqlType.DOUBLE, Volatility.VOLATILE, Position.NONE);
    Expr lot =
        new Expr.Case(
            List.of(new Expr.When(new Expr.IsNull(delete.rowId().ref()), random)),
            new Expr.Literal(SqlType.DOUBLE, null));
    List<Plan.Assignment> drawn =
        List.of(new Plan.Assignment(cluster.planning().ids().newColumn("lot", lot.type()), lot));
    return cluster.redistribute(
        input.under(Nodes.extend(input.plan(), drawn), input.bytes(), 0),
        List.of(delete.rowId(), drawn.getFirst().column()),
        Nodes.extend(delete.input(), drawn));
  }

  private boolean canMarkInPlace(Plan.Delete delete, Candidate input) {
    if (input.placement() instanceof Spread spread) {
      return copies(input.plan(), delete.rowId()) != Copies.ON_SEVERAL_NODES
          || spread.keepsTogether(List.copyOf(storedColumns(delete).keySet()));
    }
    // A statement's root runs on the coordinator or on all data nodes.
    return delete != root || input.placement() == Placement.Whole.COORDINATOR;
  }

  /// The table's own hash key takes a row home, where its new version is likely to stay.
  private static List<Column> meetingKey(Plan.Delete delete) {
    Map<Integer, Column> byOrdinal = new HashMap<>();
    storedColumns(delete).forEach((column, ordinal) -> byOrdinal.putIfAbsent(ordinal, column));
    return delete.table().distribution() instanceof Distribution.Hash(var key)
            && byOrdinal.keySet().containsAll(key)
        ? key.stream().map(ordinal -> requireNonNull(byOrdinal.get(ordinal))).toList()
        : List.of(delete.rowId());
  }

  /// The input's columns that come unchanged from the scan that gave the id, with their ordinals.
  private static Map<Column, Integer> storedColumns(Plan.Delete delete) {
    Map<Column, Column> sources = new HashMap<>();
    List<Plan.Scan> scans = new ArrayList<>();
    for (Plan node : Plans.preorder(delete.input())) {
      if (node instanceof Plan.Scan scan) {
        scans.add(scan);
      } else if (node instanceof Plan.Project project) {
        for (Plan.Assignment each : project.assignments()) {
          if (each.value() instanceof Expr.ColumnRef(var source) && !source.equals(each.column())) {
            sources.put(each.column(), source);
          }
        }
      }
    }
    Map<Column, Integer> stored = new LinkedHashMap<>();
    stored.put(delete.rowId(), Plan.ROW_ID);
    Column id = origin(delete.rowId(), sources);
    for (Plan.Scan scan : scans.stream().filter(each -> each.output().contains(id)).toList()) {
      for (Column column : delete.input().output()) {
        int index = scan.output().indexOf(origin(column, sources));
        if (index >= 0) {
          stored.put(column, scan.ordinals().get(index));
        }
      }
    }
    return stored;
  }

  private static Column origin(Column column, Map<Column, Column> sources) {
    Column source = sources.get(column);
    return source == null ? column : origin(source, sources);
  }

  private static boolean staysAtHome(Plan node) {
    return switch (node) {
      case Plan.Scan(TableDefinition table, _, _, _) ->
          !(table.distribution() instanceof Distribution.Replication);
      case Plan.Filter _, Plan.Project _ ->
          Nodes.exprs(node).stream().allMatch(Intrinsics::isShippable)
              && staysAtHome(node.inputs().getFirst());
      default -> false;
    };
  }

  private static Copies copies(Plan node, Column id) {
    return switch (node) {
      case Plan.Scan scan -> staysAtHome(scan) ? Copies.ONE : Copies.ON_SEVERAL_NODES;
      case Plan.Filter filter -> copies(filter.input(), id);
      case Plan.With with -> copies(with.body(), id);
      case Plan.Project project ->
          project.assignments().get(project.output().indexOf(id)).value()
                  instanceof Expr.ColumnRef(var source)
              ? copies(project.input(), source)
              : Copies.ON_SEVERAL_NODES;
      case Plan.Stream(var input, _, Routing.Redistribute _) -> afterStream(copies(input, id));
      case Plan.Join join -> afterJoin(join, id);
      default -> Copies.ON_SEVERAL_NODES;
    };
  }

  private static Copies afterJoin(Plan.Join join, Column id) {
    JoinKind kind = join.kind();
    boolean isLeft = join.left().output().contains(id);
    Plan side = isLeft ? join.left() : join.right();
    boolean outputsPairs = kind.outputsLeft() && kind.outputsRight();
    boolean isPreserved =
        !outputsPairs
            || kind == JoinKind.FULL
            || (isLeft ? !kind.dropsUnmatchedLeft() : kind == JoinKind.RIGHT);
    // Whatever the nodes settle on, they never copy a preserved side.
    Copies before =
        isPreserved && side instanceof Plan.Stream(var input, _, JoinRouting _)
            ? afterStream(copies(input, id))
            : copies(side, id);
    boolean repeats = outputsPairs && !(isLeft && kind == JoinKind.SINGLE);
    return repeats && before == Copies.ONE ? Copies.ON_ONE_NODE : before;
  }

  private static Copies afterStream(Copies before) {
    return before == Copies.ONE ? before : Copies.ON_SEVERAL_NODES;
  }
}
