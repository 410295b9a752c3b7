package io.sluice.plan;

import io.sluice.plan.JoinRouting.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the planner leaves to the data nodes about one join, and what it knows that helps them.
///
/// @param ways the planned one first
/// @param coveringBytes the size of a build side that has every probe key. A smaller one filters
///   the probe side in proportion. Zero for a join without a filter.
/// @param broadcastLimit the most bytes of a broadcast that has an alternative
public record JoinTerms(
    List<Way> ways, Input probe, Input build, double coveringBytes, long broadcastLimit) {
  /// How much the planned way must lose before it is given up.
  private static final double SWITCH_MARGIN = 1.1;

  /// The most that the planner's other reasons are taken to be worth.
  private static final double MOST_ACCEPTED_LOSS = 1.5;

  /// What any way costs, so that a small gain counts for little.
  private static final double BASE_COST = 32 * 1024;

  public enum Move {
    STAY,
    REDISTRIBUTE,
    BROADCAST;

    public String label() {
      return this == STAY ? "LOCAL" : name();
    }

    /// The type of a stream that moves its ordinary rows like this.
    public String label(boolean spreadsKeys, boolean copiesKeys, boolean keepsNulls) {
      List<String> parts = new ArrayList<>(List.of(label()));
      if (spreadsKeys) {
        parts.add("ROUNDROBIN");
      }
      if (copiesKeys) {
        parts.add("BROADCAST");
      }
      if (keepsNulls) {
        parts.add("LOCAL");
      }
      return (parts.size() == 1 ? "" : "PART ") + String.join(" PART ", parts);
    }
  }

  /// One legal way for the rows to meet, with its cost for each byte of either input.
  public record Way(Move probe, Move build, Move result, double probeCost, double buildCost) {
    public Move of(Role role) {
      return switch (role) {
        case PROBE -> probe;
        case BUILD -> build;
        case RESULT -> result;
      };
    }

    public boolean isByKey() {
      return probe != Move.BROADCAST && build != Move.BROADCAST;
    }
  }

  public record Input(Size size, Skew skew) {}

  /// An input's bytes on all nodes: the estimate, and the bounds that statistics set.
  ///
  /// @param isGuess whether the estimate rests on a hint, or on a condition that statistics say
  ///   nothing about
  public record Size(double expected, double least, double most, double rowBytes, boolean isGuess) {
    public boolean isKnown() {
      return least == most;
    }

    public double likely() {
      return Math.clamp(expected, least, most);
    }
  }

  /// What may be done about an input's frequent keys, when it is redistributed.
  ///
  /// @param minKeyRows a key with fewer rows is not worth copying the other side's rows for
  /// @param knownKeys the hashes of the keys that are expected to be hot
  /// @param source where they, or the expectation of many NULL keys, come from
  public record Skew(
      boolean splitsKeys,
      long minKeyRows,
      NullKeys nullKeys,
      List<Long> knownKeys,
      boolean expectsNulls,
      @Nullable SkewSource source) {
    public static final Skew NONE = new Skew(false, 0, NullKeys.HASH, List.of(), false, null);

    boolean expectsLocalNulls() {
      return expectsNulls && nullKeys == NullKeys.KEEP_LOCAL;
    }
  }

  /// What becomes of a row that matches nothing because it has a NULL key.
  public enum NullKeys {
    HASH,
    DROP,
    KEEP_LOCAL
  }

  public enum SkewSource {
    HINT("Hint"),
    STATISTIC("Statistic"),
    /// NULL keys, which cannot match.
    RULE("Rule"),
    RUNTIME("Runtime");

    private final String label;

    SkewSource(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  public Way planned() {
    return ways.getFirst();
  }

  public Input input(Role role) {
    return role == Role.PROBE ? probe : build;
  }

  /// The share of the probe rows that the join's filter lets pass.
  public double passingShare(double buildBytes) {
    return buildBytes >= coveringBytes ? 1 : buildBytes / coveringBytes;
  }

  /// The way for inputs of these sizes, with the probe side not yet filtered by this join.
  ///
  /// The planner weighed more than these costs. So its way stands unless it does worse against the
  /// best one than it did with the estimates.
  public Way choose(double probeBytes, double buildBytes) {
    List<Way> allowed =
        ways.stream()
            .filter(way -> way.probe != Move.BROADCAST || probeBytes <= broadcastLimit)
            .filter(way -> way.build != Move.BROADCAST || buildBytes <= broadcastLimit)
            .toList();
    List<Way> among = allowed.isEmpty() ? ways : allowed;
    double accepted =
        Math.min(MOST_ACCEPTED_LOSS, loss(ways, probe.size.expected, build.size.expected));
    boolean keepsPlan =
        among.contains(planned())
            && loss(among, probeBytes, buildBytes) <= SWITCH_MARGIN * accepted;
    return keepsPlan ? planned() : cheapest(among, probeBytes, buildBytes);
  }

  private double loss(List<Way> among, double probeBytes, double buildBytes) {
    return cost(planned(), probeBytes, buildBytes)
        / cost(cheapest(among, probeBytes, buildBytes), probeBytes, buildBytes);
  }

  private Way cheapest(List<Way> among, double probeBytes, double buildBytes) {
    return Collections.min(
        among, Comparator.comparingDouble(way -> cost(way, probeBytes, buildBytes)));
  }

  private double cost(Way way, double probeBytes, double buildBytes) {
    double passing = way.probe == Move.BROADCAST ? 1 : passingShare(buildBytes);
    return BASE_COST + way.probeCost * probeBytes * passing + way.buildCost * buildBytes;
  }
}
