package io.sluice.exec.query;

import io.sluice.data.vector.FrequentKeys.Count;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.skew.HotKeys;
import io.sluice.exec.skew.KeyColumns;
import io.sluice.exec.skew.KeySplit;
import io.sluice.exec.skew.KeyWatch;
import io.sluice.exec.skew.SkewRouter;
import io.sluice.exec.skew.SplitRouter;
import io.sluice.exec.skew.Tally;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.JoinRouting.Role;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.NullKeys;
import io.sluice.plan.JoinTerms.Skew;
import io.sluice.plan.JoinTerms.SkewSource;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Finds and splits the hot keys of one stream of a negotiated join.
///
/// Each node puts aside the rows of the keys that it suspects, and lets all others flow. When the
/// input has ended the nodes exchange their counts, freeze the hot set, and send what they kept. So
/// a key is caught wherever in the input it turns up, and an even input is never held.
final class HotKeyWatch {
  private static final int HOT_ROWS_CHANNEL = 1;

  /// NULL keys are worth a mention once they would add this much to a node's fair share.
  private static final double NOTABLE_NULLS = 0.1;

  private record Parts(KeyWatch watch, SetAside aside, Agreement agreement) {}

  private final QueryGraph graph;
  private final Negotiation negotiation;
  private final Role role;
  private final Skew skew;
  private final int nodeCount;
  private final @Nullable Parts parts;

  /// Takes the probe side's hot rows to the join that has the copies of their partners.
  final @Nullable Channel hotRows;

  /// Opens once the [#keys] are final.
  final Gate frozen = Gate.ofOtherNodes();

  private volatile KeySplit split = KeySplit.none();
  private volatile boolean hasManyNulls;

  HotKeyWatch(QueryGraph graph, StreamWiring streams, Negotiation negotiation, Plan.Stream stream) {
    this.graph = graph;
    this.negotiation = negotiation;
    JoinRouting routing = (JoinRouting) stream.routing();
    role = routing.role();
    skew = role == Role.RESULT ? Skew.NONE : routing.terms().input(role).skew();
    nodeCount = graph.nodes(Site.ALL_NODES).size();
    parts =
        skew.splitsKeys() || skew.nullKeys() != NullKeys.HASH
            ? new Parts(
                new KeyWatch(nodeCount, skew.knownKeys()),
                new SetAside(graph, stream),
                new Agreement(graph, stream, "hot keys"))
            : null;
    hotRows =
        role == Role.PROBE && skew.splitsKeys() && negotiation.join.kind().outputsLeft()
            ? new Channel(graph, streams, stream, HOT_ROWS_CHANNEL, true)
            : null;
  }

  /// Once the way is chosen.
  void start() {
    Parts active = activeParts();
    if (active == null) {
      frozen.open();
    } else {
      active.agreement.reached().whenOpen(() -> freeze(active.agreement.findings()));
    }
  }

  HotKeys keys() {
    return split.keys();
  }

  SkewRouter.Rules rules() {
    Parts active = activeParts();
    return new SkewRouter.Rules(
        negotiation.way().of(role),
        active == null ? NullKeys.HASH : skew.nullKeys(),
        negotiation.copiedKeys(role),
        active == null ? null : active.watch,
        skew.splitsKeys());
  }

  Stage newAside(TaskContext task) {
    return parts == null ? _ -> {} : parts.aside.newStage(task);
  }

  /// Once every row has been routed.
  void endInput() {
    Parts active = activeParts();
    if (active != null) {
      active.aside.finish();
      active.agreement.contribute(active.watch.tally().encode());
    }
  }

  /// Reads the rows that were put aside.
  Route newReader() {
    Route route =
        parts == null
            ? graph.add(Route.of(() -> new ChunkList(List.of(), () -> {})))
            : parts.aside.newReader();
    return route.after(frozen);
  }

  /// A join that puts out no probe rows has no use for a key's second row.
  Stage newRouter(KeyColumns columns, List<Stage> nodes, TaskContext task) {
    List<Stage> spread =
        role == Role.BUILD ? nodes : hotRows == null ? List.of() : hotRows.newStages(task);
    return new SplitRouter(
        split, columns.newReader(), graph.services.shards(), nodes, spread, task.scratch());
  }

  List<Outlet> outboxes() {
    return hotRows == null ? List.of() : hotRows.outboxes();
  }

  boolean keptNulls() {
    return hasManyNulls && skew.nullKeys() == NullKeys.KEEP_LOCAL;
  }

  /// What made the stream treat some keys differently, if it did.
  @Nullable SkewSource source() {
    if (skew.knownKeys().stream().anyMatch(keys()::contains)) {
      return skew.source();
    }
    if (!keys().isEmpty()) {
      return SkewSource.RUNTIME;
    }
    if (!hasManyNulls) {
      return null;
    }
    return isHinted() && skew.expectsNulls() ? SkewSource.HINT : SkewSource.RULE;
  }

  private @Nullable Parts activeParts() {
    return negotiation.way().of(role) == Move.REDISTRIBUTE ? parts : null;
  }

  private boolean isHinted() {
    return skew.source() == SkewSource.HINT;
  }

  private void freeze(List<byte[]> findings) {
    List<Tally> tallies = findings.stream().map(each -> Tally.decode(each, nodeCount)).toList();
    long nulls = tallies.stream().mapToLong(Tally::nullRows).sum();
    long rows =
        tallies.stream().mapToLong(Tally::rowCount).sum()
            + (skew.nullKeys() == NullKeys.DROP ? nulls : 0);
    boolean isLarge = rows >= graph.settings.tuning().streamMinRows();
    hasManyNulls =
        skew.expectsNulls() && isHinted()
            || isLarge && (double) nulls * nodeCount > NOTABLE_NULLS * (double) rows;
    Set<Long> hinted = isHinted() ? Set.copyOf(skew.knownKeys()) : Set.of();
    // A key that is hot on both sides is split on the probe side, which is the larger.
    Set<Long> leftToProbe =
        role == Role.BUILD ? Set.copyOf(negotiation.terms.probe().skew().knownKeys()) : Set.of();
    Predicate<Count> isWorthwhile =
        key -> isLarge && key.count() >= skew.minKeyRows() && !leftToProbe.contains(key.hash());
    split =
        KeySplit.of(
            tallies,
            graph.services.node(),
            graph.services.shards(),
            key -> hinted.contains(key.hash()),
            isWorthwhile);
    frozen.open();
  }
}
