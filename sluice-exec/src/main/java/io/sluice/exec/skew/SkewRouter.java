package io.sluice.exec.skew;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.ShardMap;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.NullKeys;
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
    int everywhere = nodes.size();
    Bins bins = new Bins(columns.sent(chunk), everywhere + 1, scratch);
    if (hasNull == null && suspects.isEmpty() && rules.copied.isEmpty()) {
      for (int row = 0; row < chunk.rowCount(); row++) {
        bins.add(shards.nodeOf(hashes[row]), row);
      }
    } else {
      Bins suspected = new Bins(chunk, 1, scratch);
      for (int row = 0; row < chunk.rowCount(); row++) {
        long hash = hashes[row];
        if (hasNull != null && hasNull[row]) {
          addWithNull(bins, row);
        } else if (rules.copied.contains(hash)) {
          bins.add(everywhere, row);
        } else if (putsAside(suspects.indexOf(hash))) {
          suspected.add(0, row);
        } else {
          bins.add(rules.move == Move.STAY ? self : shards.nodeOf(hash), row);
        }
      }
      suspected.push(0, aside);
    }
    for (int node = 0; node < everywhere; node++) {
      sentRows[node] += bins.count(node);
      bins.push(node, nodes.get(node));
    }
    bins.push(everywhere, this::pushToAll);
  }

  private void addWithNull(Bins bins, int row) {
    nullRows++;
    if (rules.nullKeys == NullKeys.KEEP_LOCAL) {
      bins.add(self, row);
    }
  }

  private boolean putsAside(int suspect) {
    if (suspect < 0) {
      return false;
    }
    if (!hasReachedOwner[suspect]) {
      hasReachedOwner[suspect] = true;
      return false;
    }
    asideRows[suspect]++;
    return true;
  }

  private void pushToAll(Chunk chunk) {
    nodes.forEach(node -> node.push(chunk));
  }
}
