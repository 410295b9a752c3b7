package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.join.HashJoin;
import io.sluice.exec.join.KeySet;
import io.sluice.exec.join.KeySummary;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Brings the keys of a join's builds to the nodes that have its probe rows, before those move. A
/// row may be bound for any node, so each receiver needs the keys of all.
///
/// The builders first tell their counts and bounds. From those, all nodes conclude alike whether
/// the values themselves are worth sending.
final class SharedKeys {
  /// So many bytes may always be sent.
  private static final double FREE_BYTES = 4096;

  /// The share of the bytes that a filter is expected to save that it may cost. The probe side's
  /// own conditions would have dropped many of those rows anyway.
  private static final double MAX_COST_SHARE = 0.25;

  /// The share of the probe rows that a build is expected to drop when it has all its table's rows.
  private static final double MIN_DROP_RATE = 0.08;

  /// The share of the probe side's bytes that counts and bounds may cost.
  private static final double MAX_SUMMARY_SHARE = 0.02;

  private final QueryGraph graph;
  private final Plan.Join join;
  private final Stakes stakes;
  private final List<Integer> builders;
  private final Agreement summaries;
  private final Agreement values;
  private final Gate ready = Gate.ofOtherNodes();
  private final Map<Integer, KeySet> sets = new LinkedHashMap<>();
  private final List<KeySet> sentSets = new ArrayList<>();
  private final AtomicLong reservedBytes = new AtomicLong();
  private volatile @Nullable HashJoin own;

  /// What a filter could save.
  ///
  /// @param probeBytes for each key, by its index, the most that could move
  /// @param buildRows the rows that the build side starts from
  record Stakes(List<Integer> receivers, SortedMap<Integer, Double> probeBytes, long buildRows) {
    boolean payForSummaries(int builderCount) {
      double bytes = (double) builderCount * receivers.size() * KeySummary.BYTES;
      return bytes
          <= Math.max(FREE_BYTES, MAX_SUMMARY_SHARE * Collections.max(probeBytes.values()));
    }
  }

  /// Every builder and every receiver makes one.
  SharedKeys(QueryGraph graph, Plan.Join join, List<Integer> builders, Stakes stakes) {
    this.graph = graph;
    this.join = join;
    this.builders = builders;
    this.stakes = stakes;
    List<Integer> everyone =
        Stream.concat(builders.stream(), stakes.receivers().stream()).distinct().toList();
    summaries = new Agreement(graph, join, "key summaries", builders, everyone);
    values = new Agreement(graph, join, "keys", builders, stakes.receivers());
    Gate offered = graph.runAfter(List.of(summaries.reached()), this::offer);
    graph.runAfter(List.of(offered, values.reached()), this::merge);
    graph.onFree(() -> graph.services.memory().release(reservedBytes.get()));
  }

  /// Opens once [#filters] can be asked for, and this node's build is no longer read.
  Gate ready() {
    return ready;
  }

  /// Each builder calls this, [#publish(KeySummary)] or [#skip], once.
  void publish(HashJoin built) {
    own = built;
    summarize(built::keySummary);
  }

  /// Offers no values, and says the same of every key.
  void publish(KeySummary summary) {
    summarize(_ -> summary);
  }

  /// For when all builders find that nothing is to be sent.
  void skip() {
    if (builders.containsAll(stakes.receivers())) {
      ready.open();
    } else {
      publish(KeySummary.UNKNOWN);
    }
  }

  List<ColumnFilter> filters(int keyIndex, int ordinal) {
    KeySet set = sets.get(keyIndex);
    return set == null ? List.of() : set.filters(ordinal);
  }

  private void summarize(IntFunction<KeySummary> ofKey) {
    ByteBuffer out = ByteBuffer.allocate(stakes.probeBytes().size() * KeySummary.BYTES);
    stakes.probeBytes().keySet().forEach(key -> ofKey.apply(key).write(out));
    summaries.contribute(out.array());
  }

  private void offer(TaskContext task) {
    List<ByteBuffer> findings = summaries.findings().stream().map(ByteBuffer::wrap).toList();
    HashJoin built = own;
    Lease lease = graph.workers.newLease();
    for (int key : stakes.probeBytes().keySet()) {
      KeySummary all =
          findings.stream().map(KeySummary::read).reduce(KeySummary.EMPTY, KeySummary::union);
      KeySet set = new KeySet(join.keys().get(key), all);
      sets.put(key, set);
      if (pays(key, set, all.count())) {
        set.allocate(lease);
        sentSets.add(set);
        if (built != null) {
          built.addKeys(key, set, task);
        }
      }
    }
    describe();
    if (!sentSets.isEmpty() && builders.contains(graph.services.node())) {
      values.contribute(encode(task.scratch()));
    }
    if (sentSets.isEmpty() || !stakes.receivers().contains(graph.services.node())) {
      lease.close();
      ready.open();
    }
  }

  /// A build that kept a tenth of its table's rows is taken to match a tenth of the probe rows.
  private boolean pays(int key, KeySet set, long count) {
    int receivers = stakes.receivers().size();
    double copies =
        builders.containsAll(stakes.receivers()) ? Math.max(receivers - 1, 1) : receivers;
    double dropRate = Math.max(1 - (double) count / Math.max(stakes.buildRows(), 1), MIN_DROP_RATE);
    double savedBytes = requireNonNull(stakes.probeBytes().get(key)) * dropRate;
    return set.encodedBytes(builders.size()) * copies
        <= Math.max(FREE_BYTES, MAX_COST_SHARE * savedBytes);
  }

  private byte[] encode(Scratch scratch) {
    ByteBuilder out = new ByteBuilder(scratch, Chunk.MAX_ROWS);
    sentSets.forEach(set -> set.write(out));
    graph.services.memory().reserve(out.length());
    reservedBytes.set(out.length());
    return Arrays.copyOf(out.bytes(), out.length());
  }

  private void merge(TaskContext task) {
    List<byte[]> findings = values.findings();
    for (int i = 0; i < findings.size(); i++) {
      if (builders.get(i) != graph.services.node()) {
        ByteBuffer in = ByteBuffer.wrap(findings.get(i));
        sentSets.forEach(set -> set.read(in));
        task.checkpoint();
      }
    }
    ready.open();
  }

  private void describe() {
    List<String> parts = new ArrayList<>();
    sets.forEach(
        (key, set) -> {
          if (set.method() != null) {
            parts.add(set.method() + " of " + join.keys().get(key).right().name());
          }
        });
    if (!parts.isEmpty()) {
      graph.profiler().detail(join, "Runtime Filter", String.join(", ", parts));
    }
  }
}
