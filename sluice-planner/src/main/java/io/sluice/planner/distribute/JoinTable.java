package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.Tuning;
import io.sluice.plan.hint.Hint;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The legal ways to bring the rows of one join together. The search for a join order and the
/// choice of streams both read them here.
///
/// A side may be copied to every node only if the join never puts out one of its rows for what the
/// other side, as a whole, has or lacks.
///
/// @param keepsOrder whether the left rows must stay in their order, and so may only be gathered
/// @param subsets parts of the keys on which an operator above would like the rows hashed
public record JoinTable(
    Tuning tuning,
    JoinKind kind,
    List<Plan.JoinKey> keys,
    boolean hasResidual,
    boolean keepsOrder,
    List<List<Plan.JoinKey>> subsets) {
  /// Sending this much takes no longer than starting a stream.
  private static final double FEW_BYTES = Costs.STREAM_START / Costs.NETWORK;

  /// @param bytes without counting on runtime filters
  /// @param hints those on the stream above it
  public record Input(Placement placement, double bytes, List<Hint.Move> hints) {}

  public static boolean isNullAware(JoinKind kind) {
    return kind == JoinKind.NULL_AWARE_MARK || kind == JoinKind.NULL_AWARE_ANTI;
  }

  /// The ways that are worth costing. Each wish narrows them, unless it would leave none.
  public List<JoinWay> ways(Input left, Input right) {
    List<JoinWay> ways = legal(left.placement, right.placement);
    for (Hint.Move hint : inWrittenOrder(left.hints, right.hints)) {
      boolean isLeft = left.hints.contains(hint);
      ways = preferring(ways, way -> (isLeft ? way.left() : way.right()).obeys(hint));
    }
    if (!repeatsMost(left, right) && !repeatsMost(right, left)) {
      ways = preferring(ways, way -> !way.left().isStream() && !way.right().isStream());
    }
    // A copy probes about as fast as it is hashed.
    ways = preferring(ways, way -> way.left() != Move.SHARE || !kind.mayCopyLeft());
    ways = preferring(ways, way -> !collectsMost(way, left, right));
    return preferring(ways, way -> maySend(way.left(), left) && maySend(way.right(), right));
  }

  static List<Hint.Move> inWrittenOrder(List<Hint.Move> left, List<Hint.Move> right) {
    return left.isEmpty() || right.isEmpty()
        ? left.isEmpty() ? right : left
        : Stream.concat(left.stream(), right.stream())
            .sorted(Comparator.comparingInt(hint -> hint.source().id()))
            .toList();
  }

  /// Whether the right rows need [Routing.NullAware], as a left row's fate depends on other keys.
  boolean announcesNulls() {
    return isNullAware(kind) && keys.size() == 1;
  }

  private List<JoinWay> legal(Placement left, Placement right) {
    if (left == Whole.ANYWHERE && right == Whole.ANYWHERE) {
      return List.of(whole(Move.NONE, Move.NONE, Whole.ANYWHERE));
    }
    if (keepsOrder && left.senders() == Site.COORDINATOR) {
      return List.of(onCoordinator(left, right));
    }
    if (left.isOnEveryNode() && right.isOnEveryNode()) {
      return List.of(whole(Move.NONE, Move.NONE, Whole.REPLICATED));
    }
    List<JoinWay> ways = new ArrayList<>();
    addByKey(left, right, ways);
    addCopies(left, right, ways);
    // One node does all the work only if it has a side already, or nothing else is legal.
    boolean mayMoveLeft = !keepsOrder || !(left instanceof Spread);
    if (ways.isEmpty() || mayMoveLeft && (left == Whole.SINGLE || right == Whole.SINGLE)) {
      ways.add(whole(toOneNode(left), toOneNode(right), Whole.SINGLE));
    }
    if (left == Whole.COORDINATOR || right == Whole.COORDINATOR) {
      ways.add(onCoordinator(left, right));
    }
    return ways;
  }

  private void addByKey(Placement left, Placement right, List<JoinWay> ways) {
    List<Plan.JoinKey> usable = usableKeys();
    if (usable.isEmpty() || announcesNulls() && right.isOnEveryNode()) {
      return;
    }
    BiPredicate<Integer, Plan.JoinKey> onLeft =
        (part, key) -> holds(left, part, key.left(), key.nullsEqual());
    BiPredicate<Integer, Plan.JoinKey> onRight =
        (part, key) -> holds(right, part, key.right(), key.nullsEqual());
    List<List<Plan.JoinKey>> choices = new ArrayList<>();
    if (parts(left) == parts(right)) {
      choices.add(keysFor(usable, parts(left), onLeft.and(onRight)));
    }
    choices.add(keysFor(usable, parts(left), onLeft));
    choices.add(keysFor(usable, parts(right), onRight));
    choices.add(usable);
    choices.addAll(subsets);
    for (int i = 0; i < choices.size(); i++) {
      List<Plan.JoinKey> chosen = choices.get(i);
      if (chosen.isEmpty()
          || choices.indexOf(chosen) < i
          || !usable.containsAll(chosen)
          || announcesNulls() && chosen.size() > 1) {
        continue;
      }
      Move leftMove = toKeys(left, chosen, onLeft);
      Move rightMove = toKeys(right, chosen, onRight);
      if (rightMove == Move.NONE && announcesNulls()) {
        rightMove = Move.ANNOUNCE;
      }
      if (!keepsOrder || leftMove == Move.NONE) {
        ways.add(new JoinWay(JoinPath.Kind.BY_KEY, chosen, leftMove, rightMove, Whole.REPLICATED));
      }
    }
  }

  /// A null-aware join looks only at right rows that agree on all keys but the last. With no other
  /// key, one right row can stand for the rest only if no condition tells them apart.
  private List<Plan.JoinKey> usableKeys() {
    if (!isNullAware(kind) || keys.isEmpty() || announcesNulls() && !hasResidual) {
      return keys;
    }
    return keys.subList(0, keys.size() - 1);
  }

  private void addCopies(Placement left, Placement right, List<JoinWay> ways) {
    if (kind.mayCopyRight()) {
      if (left.isOnEveryNode()) {
        ways.add(whole(Move.NONE, Move.BROADCAST, Whole.REPLICATED));
      }
      if (!keepsOrder || left instanceof Spread) {
        ways.add(copy(JoinPath.Kind.COPY_RIGHT, scatter(left), toEveryNode(right)));
      }
    }
    if (kind.mayCopyLeft()) {
      if (right.isOnEveryNode()) {
        ways.add(whole(Move.BROADCAST, Move.NONE, Whole.REPLICATED));
      }
      ways.add(copy(JoinPath.Kind.COPY_LEFT, toEveryNode(left), scatter(right)));
    }
  }

  /// Constant rows are free to copy, but each node would work through them all.
  private static boolean repeatsMost(Input input, Input other) {
    return input.placement == Whole.ANYWHERE
        && other.placement instanceof Spread
        && input.bytes > other.bytes;
  }

  /// Whether the larger input goes whole to a node that has the smaller.
  private static boolean collectsMost(JoinWay way, Input left, Input right) {
    boolean isLeftLarger = left.bytes > right.bytes;
    return way.kind() == JoinPath.Kind.WHOLE
        && (isLeftLarger ? way.left() : way.right()).isStream()
        && Math.max(left.bytes, right.bytes) > FEW_BYTES;
  }

  private boolean maySend(Move move, Input input) {
    return move != Move.BROADCAST
        || tuning.broadcast() && input.bytes <= (double) tuning.broadcastLimit();
  }

  private static List<JoinWay> preferring(List<JoinWay> ways, Predicate<JoinWay> wish) {
    if (ways.size() == 1) {
      return ways;
    }
    List<JoinWay> granted = new ArrayList<>(ways);
    granted.removeIf(wish.negate());
    return granted.isEmpty() ? ways : granted;
  }

  /// A join key for each part of a hash key, or none unless every part has one.
  private static List<Plan.JoinKey> keysFor(
      List<Plan.JoinKey> usable, int parts, BiPredicate<Integer, Plan.JoinKey> fits) {
    List<Plan.JoinKey> found = new ArrayList<>();
    for (int part = 0; part < parts && found.size() == part; part++) {
      for (Plan.JoinKey key : usable) {
        if (found.size() == part && fits.test(part, key)) {
          found.add(key);
        }
      }
    }
    return found.size() == parts ? found : List.of();
  }

  private static Move toKeys(
      Placement from, List<Plan.JoinKey> chosen, BiPredicate<Integer, Plan.JoinKey> fits) {
    if (from.isOnEveryNode()) {
      return Move.SHARE;
    }
    boolean isThere = parts(from) == chosen.size();
    for (int part = 0; isThere && part < chosen.size(); part++) {
      isThere = fits.test(part, chosen.get(part));
    }
    return isThere ? Move.NONE : Move.REDISTRIBUTE;
  }

  private static int parts(Placement placement) {
    return placement instanceof Spread spread ? spread.key().size() : 0;
  }

  private static boolean holds(Placement placement, int part, Column column, boolean nullsEqual) {
    return placement instanceof Spread spread && spread.holds(part, column, nullsEqual);
  }

  private static Move scatter(Placement from) {
    return from instanceof Spread ? Move.NONE : Move.SCATTER;
  }

  private static Move toEveryNode(Placement from) {
    return from.isOnEveryNode() ? Move.NONE : Move.BROADCAST;
  }

  private static Move toOneNode(Placement from) {
    return from.isOnEveryNode() || from == Whole.SINGLE ? Move.NONE : Move.TO_ONE_NODE;
  }

  private static JoinWay onCoordinator(Placement left, Placement right) {
    return whole(gather(left), gather(right), Whole.COORDINATOR);
  }

  private static Move gather(Placement from) {
    return from.senders() == Site.COORDINATOR ? Move.NONE : Move.GATHER;
  }

  private static JoinWay whole(Move left, Move right, Whole site) {
    return new JoinWay(JoinPath.Kind.WHOLE, List.of(), left, right, site);
  }

  private static JoinWay copy(JoinPath.Kind kind, Move left, Move right) {
    return new JoinWay(kind, List.of(), left, right, Whole.REPLICATED);
  }
}
