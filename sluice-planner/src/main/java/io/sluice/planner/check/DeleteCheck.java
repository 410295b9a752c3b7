package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Verifies that a statement marks each row on one node only, however often the row reaches its
/// deletes.
final class DeleteCheck {
  /// How the node that marks a row is found.
  private enum Marker {
    COORDINATOR,
    FIRST_NODE,
    HOLDER,
    HASH_OF_ID,
    /// One node for each row, but no other delete could tell which.
    OTHER
  }

  private final Map<Long, Marker> markers = new HashMap<>();
  private final PlacementChecker checker;

  DeleteCheck(PlacementChecker checker) {
    this.checker = checker;
  }

  Rows delete(Plan.Delete delete, Site site) {
    Rows input = checker.finished(delete.input(), site);
    require(input.layout() != Rows.Layout.COPIED, delete, "every node would count each row");
    Marker marker =
        switch (site) {
          case COORDINATOR -> Marker.COORDINATOR;
          case ONE_NODE -> Marker.FIRST_NODE;
          case ALL_NODES -> markerOf(delete, input);
        };
    Marker earlier = markers.put(delete.table().id(), marker);
    require(
        earlier == null || earlier == marker && marker != Marker.OTHER,
        delete,
        "two deletes could mark one row on different nodes");
    return input;
  }

  private static Marker markerOf(Plan.Delete delete, Rows input) {
    if (input.key().size() == 1 && input.key().shows(0, delete.rowId(), true)) {
      return Marker.HASH_OF_ID;
    }
    List<Plan> path = pathOf(delete.input(), delete.rowId());
    boolean startsAtOneCopy =
        path.getLast() instanceof Plan.Scan(TableDefinition table, _, _, _)
            && !(table.distribution() instanceof Distribution.Replication);
    require(
        startsAtOneCopy && neverParts(path) || input.keepsTogether(columnsOfRow(delete, path)),
        delete,
        "repeats of a row may be on several nodes");
    return startsAtOneCopy && path.stream().noneMatch(Plan.Stream.class::isInstance)
        ? Marker.HOLDER
        : Marker.OTHER;
  }

  /// The operators that a column passes through, down to the one that makes it.
  private static List<Plan> pathOf(Plan top, Column column) {
    List<Plan> nodes = new ArrayList<>();
    for (Plan node = top; node != null; ) {
      nodes.add(node);
      if (node instanceof Plan.Project project) {
        Expr value = project.assignments().get(project.output().indexOf(column)).value();
        if (!(value instanceof Expr.ColumnRef(Column source))) {
          break;
        }
        column = source;
      }
      Column sought = column;
      node =
          node.inputs().reversed().stream()
              .filter(input -> input.output().contains(sought))
              .findFirst()
              .orElse(null);
    }
    return nodes;
  }

  /// Whether no stream copies the rows, and none moves them once a join may have repeated them.
  private static boolean neverParts(List<Plan> path) {
    boolean movesLater = false;
    for (int i = 0; i < path.size() - 1; i++) {
      switch (path.get(i)) {
        case Plan.Filter _, Plan.Project _, Plan.With _ -> {}
        case Plan.Join join -> {
          if (movesLater && mayRepeat(join, path.get(i + 1))) {
            return false;
          }
        }
        case Plan.Stream stream -> {
          boolean sendsOnce =
              stream.routing() instanceof Routing.Redistribute
                  || stream.routing() instanceof JoinRouting
                      && i > 0
                      && path.get(i - 1) instanceof Plan.Join join
                      && judges(join, stream);
          if (!sendsOnce) {
            return false;
          }
          movesLater = true;
        }
        default -> {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean mayRepeat(Plan.Join join, Plan side) {
    return switch (join.kind()) {
      case INNER, LEFT, RIGHT, FULL -> true;
      case SINGLE -> side == join.right();
      case SEMI, ANTI, MARK, NULL_AWARE_MARK, NULL_AWARE_ANTI, RIGHT_SEMI, RIGHT_ANTI -> false;
    };
  }

  /// A join is right only if each row of a side that it judges reaches one node.
  private static boolean judges(Plan.Join join, Plan side) {
    return switch (join.kind()) {
      case INNER -> false;
      case FULL -> true;
      case RIGHT, RIGHT_SEMI, RIGHT_ANTI -> side == join.right();
      case LEFT, SINGLE, SEMI, ANTI, MARK, NULL_AWARE_MARK, NULL_AWARE_ANTI -> side == join.left();
    };
  }

  /// The columns that are alike in all repeats of a row: they come from the scan of its id, or are
  /// constant wherever there is an id.
  private static List<Column> columnsOfRow(Plan.Delete delete, List<Plan> pathOfId) {
    List<Column> alike = new ArrayList<>(List.of(delete.rowId()));
    for (Column column : delete.input().output()) {
      Plan source = pathOf(delete.input(), column).getLast();
      if (source instanceof Plan.Scan && source == pathOfId.getLast()
          || source instanceof Plan.Project project
              && project.assignments().stream()
                  .anyMatch(
                      each ->
                          each.column().equals(column)
                              && variesOnlyWithoutId(each.value(), delete))) {
        alike.add(column);
      }
    }
    return alike;
  }

  private static boolean variesOnlyWithoutId(Expr value, Plan.Delete delete) {
    Expr lacksId = new Expr.IsNull(delete.rowId().ref());
    return value instanceof Expr.Case(var branches, Expr.Literal _)
        && branches.stream().allMatch(branch -> branch.condition().equals(lacksId));
  }
}
