package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.Vector;
import io.sluice.exec.join.HashJoin;
import io.sluice.exec.join.KeySummary;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.RowTest;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One join's runtime filter on one node. It picks for each target what is valid there: this node's
/// own build if the rows can meet no other, or else the keys of all nodes.
final class JoinFilter {
  private final QueryGraph graph;
  private final JoinStreams streams;
  private final Plan.Join node;
  private final Site site;
  private final Copies copies;
  private final List<KeyTarget> targets;
  private final List<Gate> readers = new ArrayList<>();
  private @Nullable SharedKeys shared;
  private @Nullable Negotiation negotiation;
  private @Nullable HashJoin join;

  private final IdentityHashMap<KeyTarget, List<ColumnFilter>> resolved = new IdentityHashMap<>();
  private @Nullable Gate built;

  /// Whether each node that runs the join has all its build rows.
  enum Copies {
    ALWAYS,
    IF_NEGOTIATED,
    NEVER
  }

  JoinFilter(
      QueryGraph graph,
      JoinStreams streams,
      Plan.Join node,
      Site site,
      Copies copies,
      List<KeyTarget> targets) {
    this.graph = graph;
    this.streams = streams;
    this.node = node;
    this.site = site;
    this.copies = copies;
    this.targets = targets;
  }

  /// Whether the plan leaves it open that the target needs the keys of other nodes.
  boolean mayNeedOthers(KeyTarget target) {
    return needsOthers(target, copies == Copies.ALWAYS, KeyPushdown.isNegotiated(node));
  }

  /// Whether it may drop a row on one node that another node's build has a match for.
  boolean mayDifferByNode(KeyTarget target) {
    return copies != Copies.ALWAYS && !target.way().crossesNodes();
  }

  /// Whether the target can use this node's own build, at least if things go as planned.
  boolean mayUseOwn(KeyTarget target) {
    return !needsOthers(target, copies != Copies.NEVER, false) || !target.way().crossesNodes();
  }

  void shareThrough(SharedKeys keys) {
    shared = keys;
    readers.add(keys.ready());
  }

  /// On the nodes that run the join, before any target is wired.
  void setBuild(HashJoin hashJoin, Gate gate) {
    join = hashJoin;
    built = gate;
    negotiation = KeyPushdown.isNegotiated(node) ? streams.of(node) : null;
    if (shared != null) {
      SharedKeys keys = shared;
      (mayComeLate() ? gate : orWaived(gate)).whenOpen(() -> publish(keys, hashJoin));
    }
  }

  /// Makes the routes that test the target wait until it has its filters.
  void delay(KeyTarget target, List<Route> routes) {
    Gate awaited = orWaived(readyFor(target));
    for (Route route : routes) {
      route.after(awaited);
      if (mayDifferByNode(target)) {
        target.way().dormant().stream()
            .map(streams::settled)
            .filter(Objects::nonNull)
            .forEach(route::after);
      }
      readers.add(route.branch.ended());
    }
  }

  /// The build must be kept until these are open.
  List<Gate> readers() {
    return readers;
  }

  List<ColumnFilter> filters(KeyTarget target, int ordinal) {
    if (isWaived() && !mayComeLate()) {
      return List.of();
    }
    return readyFor(target).isOpen()
        ? resolve(target, ordinal)
        : List.of(
            new ColumnFilter.Test(
                ordinal, task -> lateTest(target, ordinal, task), ColumnFilter.Test.Kind.LATE));
  }

  /// Passes every row until the filter is ready.
  private RowTest lateTest(KeyTarget target, int ordinal, TaskContext task) {
    return new RowTest() {
      private @Nullable RowTest test;

      @Override
      public int select(Vector values, int rowCount, int[] selected) {
        if (test == null && readyFor(target).isOpen() && !resolve(target, ordinal).isEmpty()) {
          test = resolve(target, ordinal).getLast().testFor(task);
        }
        if (test != null) {
          return test.select(values, rowCount, selected);
        }
        System.arraycopy(Rows.all(), 0, selected, 0, rowCount);
        return rowCount;
      }
    };
  }

  private Gate readyFor(KeyTarget target) {
    return shared != null && (target.isCheck() || mayNeedOthers(target))
        ? shared.ready()
        : requireNonNull(built);
  }

  private synchronized List<ColumnFilter> resolve(KeyTarget target, int ordinal) {
    return resolved.computeIfAbsent(target, _ -> choose(target, ordinal));
  }

  private List<ColumnFilter> choose(KeyTarget target, int ordinal) {
    List<ColumnFilter> filters = new ArrayList<>();
    boolean usesOwn = join != null && ownSuffices(target);
    if (usesOwn) {
      filters.addAll(requireNonNull(join).keyFilters(target.keyIndex(), ordinal));
    }
    // A check must drop all that any test below it may have.
    if (shared != null && (target.isCheck() || !usesOwn && mayNeedOthers(target))) {
      filters.addAll(shared.filters(target.keyIndex(), ordinal));
    }
    return filters;
  }

  private boolean ownSuffices(KeyTarget target) {
    return hasFilter()
        && (negotiation == null || negotiation.buildLayout() != Negotiation.BuildLayout.OTHER)
        && !needsOthers(target, isWhole(), probeMoves())
        && (isWhole() || target.way().dormant().stream().allMatch(streams::isKnownToStay));
  }

  private void publish(SharedKeys keys, HashJoin hashJoin) {
    if (!hasFilter()
        || targets.stream().noneMatch(target -> needsOthers(target, isWhole(), probeMoves()))) {
      keys.skip();
    } else if (isWhole() && graph.services.node() != graph.nodes(site).getFirst()) {
      keys.publish(KeySummary.EMPTY);
    } else {
      keys.publish(hashJoin);
    }
  }

  private boolean needsOthers(KeyTarget target, boolean isWhole, boolean probeMoves) {
    Site tested = target.way().site();
    return isWhole
        ? tested != site && !(site == Site.ALL_NODES && tested == Site.ONE_NODE)
        : probeMoves || target.way().crossesNodes();
  }

  private boolean hasFilter() {
    return mayComeLate() || !isWaived();
  }

  private boolean isWaived() {
    return negotiation != null && negotiation.waived().isOpen();
  }

  /// Whether tests that were not to wait can still take up the filter. The coordinator hears of no
  /// waiver, and a check could miss what a test on another node has begun to drop.
  private boolean mayComeLate() {
    return targets.stream()
        .noneMatch(target -> target.isCheck() || target.way().site() == Site.COORDINATOR);
  }

  private boolean isWhole() {
    return negotiation == null
        ? copies == Copies.ALWAYS
        : copies != Copies.NEVER && negotiation.buildLayout() == Negotiation.BuildLayout.WHOLE;
  }

  private boolean probeMoves() {
    return negotiation != null && negotiation.probeMoves();
  }

  private Gate orWaived(Gate gate) {
    if (negotiation == null) {
      return gate;
    }
    Gate first = Gate.ofOtherNodes();
    gate.whenOpen(first::open);
    negotiation.waived().whenOpen(first::open);
    return first;
  }
}
