package io.sluice.exec.query;

import io.sluice.exec.pipeline.Branch;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.pipeline.Pipeline;
import io.sluice.exec.pipeline.Source;
import io.sluice.exec.spi.MorselSource;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A pipeline while it is being planned. Its source is made last, because the best way to read an
/// exchange depends on what the route ends in.
final class Route {
  final Branch branch;
  final List<Gate> prerequisites = new ArrayList<>();

  /// The routes that write the exchange that it reads.
  final List<Route> feeders = new ArrayList<>();

  /// Null for a DIRECT consumer, which is no pipeline of its own.
  @Nullable Function<Route, Source> newSource;

  /// Whether only one task can read its source.
  boolean isSequential;

  /// What it reads, if no other route computes that.
  Plan.@Nullable Leaf leaf;

  boolean readsStream;
  int maxTasks = Integer.MAX_VALUE;

  // Set when the route gets its end.
  Intake intake = Intake.UNORDERED;
  Ending ending = Ending.ACCEPTS_PUSH;
  boolean isFirst = true;

  @Nullable Pipeline pipeline;

  /// What a route ends in, as far as the choice of a CTE mode cares.
  enum Ending {
    ACCEPTS_PUSH,
    REFUSES_PUSH,
    STOPS_EARLY
  }

  Route(int laneCount, @Nullable Function<Route, Source> newSource) {
    branch = new Branch(laneCount);
    this.newSource = newSource;
  }

  static Route of(Supplier<MorselSource> morsels) {
    return new Route(1, _ -> new MorselFeed(morsels, null));
  }

  Route after(Gate gate) {
    prerequisites.add(gate);
    return this;
  }
}
