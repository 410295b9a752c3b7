package io.sluice.exec.skew;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.ShardMap;
import io.sluice.exec.rows.Bins;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.NullKeys;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One task's way of sending a join's input to the nodes, with exceptions for some keys.
public final class SkewRouter implements Stage {
  /// @param copied the keys whose rows on the other side are spread, so that these go everywhere
  /// @param watch null if no key of this side is to be split
  public record Rules(
      Move move, NullKeys nullKeys, HotKeys copied, @Nullable KeyWatch watch, boolean splitsKeys) {}

  private final Rules rules;
  private final KeyColumns.Reader columns;
  private final ShardMap shards;
  private final int self;
  private final List<Stage> nodes;
  private final Stage aside;
  private final Scratch scratch;

  private final long[] sentRows;
  private final long[] asideRows;

  /// The owner gets one row of each suspect, since a join may need to know that the key occurs.
  private final boolean[] hasReachedOwner;

  private long nullRows;

  /// @param aside takes the rows of suspected keys, with all their columns
  public SkewRouter(
      Rules rules,
      KeyColumns columns,
      ShardMap shards,
      int self,
      List<Stage> nodes,
      Stage aside,
      Scratch scratch) {
    this.rules = rules;
    this.columns = columns.newReader();
    this.shards = shards;
    this.self = self;
    this.nodes = nodes;
    this.aside = aside;
    this.scratch = scratch;
    sentRows = new long[nodes.size()];
    asideRows = new long[rules.watch == null ? 0 : rules.watch.capacity()];
    hasReachedOwner = new boolean[asideRows.length];
  }

  @Override
  public void push(Chunk chunk) {
    if (rules.move == Move.BROADCAST) {
      pushToAll(columns.sent(chunk));
    } else if (rules.move == Move.STAY && rules.copied.isEmpty()) {
      nodes.get(self).push(columns.sent(chunk));
    } else {
      pushByKey(chunk);
    }
  }

  @Override
  public void finish() {
    nodes.forEach(Stage::finish);
    if (rules.watch != null) {
      rules.watch.add(sentRows, asideRows, nullRows);
    }
  }

  private void pushByKey(Chunk chunk) {
    long[] hashes = columns.hashes(chunk, scratch);
    boolean[] hasNull =
        rules.nullKeys == NullKeys.HASH ? null : columns.rowsWithNulls(chunk, scratch);
    HotKeys suspects =
        rules.watch != null && rules.splitsKeys
            ? rules.watch.observe(hashes, hasNull, chunk.rowCount())
            : HotKeys.NONE;
    int count = chunk.rowCount();
    int everywhere = nodes.size();
    int nowhere = everywhere + 1;
    int suspected = nowhere + 1;
    int[] bins = shards.nodesOf(hashes, count, scratch);
    if (rules.move == Move.STAY) {
      Arrays.fill(bins, 0, count, self);
    }
    suspects.divert(hashes, count, bins, suspected, 1);
    rules.copied.divert(hashes, count, bins, everywhere, 0);
    if (hasNull != null) {
      Bins.divert(bins, hasNull, count, nowhere);
    }
    if (!suspects.isEmpty()) {
      putAside(bins, count, suspected, suspects);
    }
    Bins sorted = new Bins(bins, count, suspected + 1, scratch);
    Chunk sent = columns.sent(chunk);
    sorted.push(chunk, suspected, aside);
    sorted.push(sent, nodes);
    sorted.push(sent, everywhere, this::pushToAll);
    Arrays.setAll(sentRows, node -> sentRows[node] + sorted.count(node));
    nullRows += sorted.count(nowhere);
    if (rules.nullKeys == NullKeys.KEEP_LOCAL) {
      sentRows[self] += sorted.count(nowhere);
      sorted.push(sent, nowhere, nodes.get(self));
    }
  }

  /// Counts the rows of each suspect, which has a bin of its own, and puts them all in the first.
  private void putAside(int[] bins, int count, int firstBin, HotKeys suspects) {
    int[] counts = new int[firstBin + suspects.size()];
    for (int row = 0; row < count; row++) {
      counts[bins[row]]++;
    }
    for (int suspect = 0; suspect < suspects.size(); suspect++) {
      asideRows[suspect] += counts[firstBin + suspect];
      if (counts[firstBin + suspect] > 0 && !hasReachedOwner[suspect]) {
        hasReachedOwner[suspect] = true;
        asideRows[suspect]--;
        int first = 0;
        while (bins[first] != firstBin + suspect) {
          first++;
        }
        bins[first] = rules.move == Move.STAY ? self : shards.nodeOf(suspects.hash(suspect));
      }
    }
    for (int row = 0; row < count; row++) {
      bins[row] = Math.min(bins[row], firstBin);
    }
  }

  private void pushToAll(Chunk chunk) {
    nodes.forEach(node -> node.push(chunk));
  }
}
