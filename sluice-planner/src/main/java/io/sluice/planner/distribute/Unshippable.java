package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.function.Intrinsics;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Finds what makes a statement a Remote Query: something that only the coordinator has, and that
/// the rows of data nodes must meet.
final class Unshippable {
  /// Where an operator's rows come from.
  ///
  /// @param local the reason that a file or system view among their sources gives
  private record Origin(boolean hasTable, @Nullable String local) {
    Origin and(Origin other) {
      return new Origin(hasTable || other.hasTable, local == null ? other.local : local);
    }
  }

  private final Map<Integer, Origin> ctes = new HashMap<>();
  private final IdentityHashMap<Plan, Origin> origins = new IdentityHashMap<>();

  private Unshippable(Plan root) {
    trace(root);
  }

  /// The first function that is not shippable and is fed rows of tables, outside the outermost
  /// select list.
  static Optional<String> function(Plan optimized) {
    Plan below = optimized;
    List<Plan> parts = new ArrayList<>();
    while (isOutermost(below)) {
      if (below instanceof Plan.With with) {
        parts.add(with.definition());
      }
      below = below.inputs().getLast();
    }
    parts.add(below);
    List<Plan> callers =
        parts.stream()
            .flatMap(part -> Plans.preorder(part).stream())
            .filter(node -> coordinatorOnly(node).isPresent())
            .toList();
    if (callers.isEmpty()) {
      return Optional.empty();
    }
    Unshippable traced = new Unshippable(optimized);
    return callers.stream()
        .filter(node -> traced.originOf(node).hasTable)
        .findFirst()
        .flatMap(Unshippable::coordinatorOnly);
  }

  /// The first file or system view that the coordinator joins to a table. There is none if the plan
  /// sends any out to the data nodes instead, since it then has a table too large to gather.
  static Optional<String> joinedSource(Plan distributed, IdentityHashMap<Plan, Site> sites) {
    Unshippable traced = new Unshippable(distributed);
    String first = null;
    for (Plan node : Plans.preorder(distributed)) {
      if (node instanceof Plan.Join join) {
        Origin left = traced.originOf(join.left());
        Origin right = traced.originOf(join.right());
        String local = left.hasTable && right.local != null ? right.local : null;
        local = local == null && right.hasTable ? left.local : local;
        if (local != null && sites.get(join) != Site.COORDINATOR) {
          return Optional.empty();
        }
        first = first == null ? local : first;
      }
    }
    return Optional.ofNullable(first);
  }

  private static boolean isOutermost(Plan node) {
    return switch (node) {
      case Plan.Output _, Plan.Export _, Plan.Project _, Plan.Sort _, Plan.Limit _, Plan.With _ ->
          true;
      default -> false;
    };
  }

  private static Optional<String> coordinatorOnly(Plan node) {
    return Nodes.exprs(node).stream()
        .flatMap(expr -> Intrinsics.coordinatorOnly(expr).stream())
        .findFirst()
        .map(what -> what + " exists only on the coordinator");
  }

  private Origin trace(Plan node) {
    Origin origin =
        switch (node) {
          case Plan.Scan(FileSet files, _, _, _) when !files.isOnDataNodes() ->
              new Origin(
                  false, "file '%s' is read only on the coordinator".formatted(files.name()));
          case Plan.Scan _, Plan.Insert _ -> new Origin(true, null);
          case Plan.CteScan scan -> requireNonNull(ctes.get(scan.cteId()));
          case Plan.WorkScan scan -> requireNonNull(ctes.get(scan.cteId()));
          case Plan.Values _, Plan.Project _ ->
              new Origin(false, coordinatorOnly(node).filter(Intrinsics::isView).orElse(null));
          default -> new Origin(false, null);
        };
    for (Plan input : node.inputs()) {
      Origin below = trace(input);
      if (node instanceof Plan.With with) {
        ctes.putIfAbsent(with.cteId(), below);
        origin = below;
      } else {
        if (node instanceof Plan.Recursive recursive) {
          ctes.putIfAbsent(recursive.cteId(), below);
        }
        origin = origin.and(below);
      }
    }
    origins.put(node, origin);
    return origin;
  }

  private Origin originOf(Plan node) {
    return requireNonNull(origins.get(node));
  }
}
