package io.sluice.plan;

import io.sluice.plan.JoinRouting.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the planner leaves to the data nodes about one join, and what it knows that helps them.
///
/// @param ways the planned one first
/// @param probeKeyCount how many different keys the probe side could have
/// @param broadcastLimit the most bytes of a broadcast that has an alternative
public record JoinTerms(
    List<Way> ways, Input probe, Input build, double probeKeyCount, long broadcastLimit) {
  /// How much the planned way must lose before it is given up.
  private static final double SWITCH_MARGIN = 1.1;

  public enum Move {
    STAY,
    REDISTRIBUTE,
    BROADCAST;

    /// The type of a stream that moves its ordinary rows like this.
    public String label(boolean spreadsKeys, boolean copiesKeys, boolean keepsNulls) {
      List<String> parts = new ArrayList<>(List.of(this == STAY ? "LOCAL" : name()));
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

    double cost(double probeBytes, double buildBytes) {
      return probeCost * probeBytes + buildCost * buildBytes;
    }
  }

  public record Input(Size size, Skew skew) {}

  /// An input's bytes on all nodes: the estimate, and the bounds that statistics set.
  ///
  /// @param isGuess whether the estimate rests on a hint, or on a condition that statistics say
  ///   nothing about
  public record Size(double expected, double least, double most, boolean isGuess) {
    public boolean isKnown() {
      return least == most;
    }
  }

  /// What may be done about an input's frequent keys, when it is redistributed.
  ///
  /// @param knownKeys the hashes of the keys that are expected to be hot
  /// @param source where they, or the expectation of many NULL keys, come from
  public record Skew(
      boolean splitsKeys,
      NullKeys nullKeys,
      List<Long> knownKeys,
      boolean expectsNulls,
      @Nullable SkewSource source) {
    public static final Skew NONE = new Skew(false, NullKeys.HASH, List.of(), false, null);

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

  /// The way for inputs of these sizes.
  ///
  /// The planner weighed more than these costs. So its way stands unless it does worse against the
  /// best one than it did with the estimates.
  public Way choose(double probeBytes, double buildBytes) {
    List<Way> allowed =
        ways.stream()
            .filter(way -> way.probe != Move.BROADCAST || probeBytes <= broadcastLimit)
            .filter(way -> way.build != Move.BROADCAST || buildBytes <= broadcastLimit)
            .toList();
    Way best = cheapest(allowed.isEmpty() ? ways : allowed, probeBytes, buildBytes);
    if (!allowed.isEmpty() && !allowed.contains(planned())) {
      return best;
    }
    double probeEstimate = probe.size.expected;
    double buildEstimate = build.size.expected;
    double acceptedLoss =
        planned().cost(probeEstimate, buildEstimate)
            / cheapest(ways, probeEstimate, buildEstimate).cost(probeEstimate, buildEstimate);
    return planned().cost(probeBytes, buildBytes)
            > SWITCH_MARGIN * acceptedLoss * best.cost(probeBytes, buildBytes)
        ? best
        : planned();
  }

  private static Way cheapest(List<Way> among, double probeBytes, double buildBytes) {
    return among.stream()
        .min(Comparator.comparingDouble(way -> way.cost(probeBytes, buildBytes)))
        .orElseThrow();
  }
}
