package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.exec.join.HashJoin;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.skew.HotKeys;
import io.sluice.plan.Column;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.JoinRouting.Role;
import io.sluice.plan.JoinTerms;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.SkewSource;
import io.sluice.plan.JoinTerms.Way;
import io.sluice.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One join whose ways the data nodes settle while the query runs. Each node takes the same steps
/// on the same findings:
///
/// 1. The build side is measured.
/// 2. The probe side is measured too, if its size is in doubt and could change the way.
/// 3. The way is chosen, and the build side moves. Its hot keys are frozen at its end.
/// 4. The probe side moves. Its hot keys are frozen at its end, and joined last.
///
/// Only the second step needs probe rows before the build has ended, so it alone waives the wait
/// for the join's filter.
final class Negotiation {
  /// Where the build rows are when they are joined.
  enum BuildLayout {
    /// Every node has them all.
    WHOLE,
    /// Each is on the node that owns its key's hash.
    BY_KEY,
    OTHER
  }

  final Plan.Join join;
  final JoinTerms terms;

  private final QueryGraph graph;
  private final StreamWiring streams;
  private final WayChoice choice;
  private final JoinStream probe;
  private final JoinStream build;
  private final @Nullable JoinStream result;
  private final Gate waived = Gate.ofOtherNodes();
  private volatile @Nullable Way way;

  Negotiation(QueryGraph graph, StreamWiring streams, Plan.Join join, Plan.@Nullable Stream above) {
    this.graph = graph;
    this.streams = streams;
    this.join = join;
    terms = ((JoinRouting) ((Plan.Stream) join.left()).routing()).terms();
    choice = new WayChoice(terms, graph.settings.tuning());
    probe = new JoinStream(graph, streams, this, (Plan.Stream) join.left());
    build = new JoinStream(graph, streams, this, (Plan.Stream) join.right());
    result = above == null ? null : new JoinStream(graph, streams, this, above);
    measureBuild();
  }

  JoinStream stream(Role role) {
    return switch (role) {
      case PROBE -> probe;
      case BUILD -> build;
      case RESULT -> requireNonNull(result);
    };
  }

  /// Opens, if at all, before the build ends: the probe side must not wait for the join's filters.
  Gate waived() {
    return waived;
  }

  /// Once the build has ended.
  BuildLayout buildLayout() {
    if (way().build() == Move.BROADCAST) {
      return BuildLayout.WHOLE;
    }
    return way().isByKey() && build.hotKeys.keys().isEmpty()
        ? BuildLayout.BY_KEY
        : BuildLayout.OTHER;
  }

  /// Once the build has ended.
  boolean probeMoves() {
    return way().probe() != Move.STAY || !build.hotKeys.keys().isEmpty();
  }

  /// Opens once the probe side's scans can learn no more about whether their rows stay.
  Gate probeSettled() {
    return probe.released;
  }

  /// The routes that join the probe rows of hot keys.
  List<Route> joinHotKeys(HashJoin first, Gate built, List<Column> output) {
    return new HotKeyJoin(graph, streams, join, probe, build).routes(first, built, output);
  }

  /// Once it is chosen.
  Way way() {
    return requireNonNull(way);
  }

  /// The keys whose rows a stream sends to every node, once it is routable.
  HotKeys copiedKeys(Role role) {
    return role == Role.PROBE ? build.hotKeys.keys() : HotKeys.NONE;
  }

  boolean mayMeasure(Role role) {
    return role != Role.RESULT && terms.ways().size() > 1 && !terms.input(role).size().isKnown();
  }

  /// The input's keys that equal nothing when they are NULL.
  List<Column> strictKeys(Role role) {
    return join.keys().stream()
        .filter(key -> role != Role.RESULT && !key.nullsEqual())
        .map(key -> role == Role.PROBE ? key.left() : key.right())
        .toList();
  }

  private void measureBuild() {
    JoinTerms.Size size = terms.build().size();
    if (build.survey == null) {
      measureProbe(size.likely());
    } else {
      build.survey.start(choice.buildCap(), found -> measureProbe(WayChoice.bytes(size, found)));
    }
    build.released.open();
  }

  private void measureProbe(double buildBytes) {
    JoinTerms.Size size = terms.probe().size();
    if (probe.survey == null || !choice.measuresProbe(buildBytes)) {
      settle(terms.choose(size.likely(), buildBytes));
      return;
    }
    waived.open();
    probe.survey.start(
        choice.probeCap(buildBytes),
        found -> settle(terms.choose(WayChoice.bytes(size, found), buildBytes)));
    probe.released.open();
  }

  private void settle(Way chosen) {
    way = chosen;
    if (result != null) {
      result.hotKeys.start();
      result.routable.open();
      result.released.open();
    }
    probe.hotKeys.start();
    build.hotKeys.start();
    build.routable.open();
    build.hotKeys.frozen.whenOpen(
        () -> {
          probe.routable.open();
          probe.released.open();
          describe();
          probe.hotKeys.frozen.whenOpen(this::describe);
        });
  }

  private void describe() {
    describe(probe, Role.PROBE, !build.hotKeys.keys().isEmpty());
    describe(build, Role.BUILD, probe.hotKeys.hotRows != null && !probe.hotKeys.keys().isEmpty());
    if (result != null) {
      describe(result, Role.RESULT, false);
    }
  }

  private void describe(JoinStream side, Role role, boolean copiesKeys) {
    Profiler profiler = graph.profiler();
    Move planned = terms.planned().of(role);
    Move move = way().of(role);
    HotKeys hot = side.hotKeys.keys();
    if (move != Move.STAY || copiesKeys || !((JoinRouting) side.stream.routing()).isDormant()) {
      profiler.detail(
          side.stream,
          "Stream Type",
          move.label(!hot.isEmpty(), copiesKeys, side.hotKeys.keptNulls()));
    }
    if (move != planned) {
      profiler.detail(side.stream, "Adaptive", planned.label() + " -> " + move.label());
    }
    if (!hot.isEmpty()) {
      profiler.detail(side.stream, "Hot Keys", Integer.toString(hot.size()));
    }
    SkewSource source = side.hotKeys.source();
    if (source != null) {
      profiler.detail(join, "Skew Join Optimized by", source.label());
    }
  }
}
