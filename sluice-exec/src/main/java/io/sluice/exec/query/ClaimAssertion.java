package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.ShardMap;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import io.sluice.plan.HashClaim;
import io.sluice.plan.Plan;
import java.util.Arrays;
import java.util.List;

/// Asserts that an operator's rows are on the data node that the placement checker claims.
final class ClaimAssertion extends ForwardingStage {
  private final QueryGraph graph;
  private final Plan node;
  private final List<Column> key;
  private final int[] keyIndexes;
  private final int[] nullExtendedIndexes;
  private final Scratch scratch;

  private ClaimAssertion(
      QueryGraph graph,
      Plan node,
      HashClaim claim,
      List<Column> key,
      List<Column> input,
      Scratch scratch,
      Stage next) {
    super(next);
    this.graph = graph;
    this.node = node;
    this.key = key;
    this.scratch = scratch;
    keyIndexes = key.stream().mapToInt(input::indexOf).toArray();
    nullExtendedIndexes =
        key.stream().filter(claim.nullExtended()::contains).mapToInt(input::indexOf).toArray();
  }

  /// Tests each claimed column that the flow carries. There are claims only with assertions on.
  static Flow added(QueryGraph graph, Plan node, Flow flow) {
    HashClaim claim = graph.settings.claims().get(graph.operator(node));
    if (claim == null) {
      return flow;
    }
    List<Column> columns = flow.columns();
    List<List<Column>> parts =
        claim.parts().stream()
            .map(part -> part.stream().filter(columns::contains).toList())
            .toList();
    if (parts.stream().anyMatch(List::isEmpty)) {
      return flow;
    }
    int keyCount = parts.stream().mapToInt(List::size).max().orElseThrow();
    for (int i = 0; i < keyCount; i++) {
      int turn = i;
      List<Column> key = parts.stream().map(part -> part.get(turn % part.size())).toList();
      flow =
          flow.through(
              (task, next) ->
                  new ClaimAssertion(graph, node, claim, key, columns, task.scratch(), next),
              columns);
    }
    return flow;
  }

  @Override
  public void push(Chunk chunk) {
    int mark = scratch.mark();
    long[] hashes = Hashes.ofRows(Column.types(key), chunk.select(keyIndexes), scratch);
    ShardMap shards = graph.services.shards();
    int here = graph.services.node();
    for (int row = 0; row < chunk.rowCount(); row++) {
      assert shards.nodeOf(hashes[row]) == here || isNullExtended(chunk, row)
          : "a row of %s is on node %d, which does not own its %s"
              .formatted(node.getClass().getSimpleName(), here, key);
    }
    scratch.release(mark);
    next.push(chunk);
  }

  private boolean isNullExtended(Chunk chunk, int row) {
    return Arrays.stream(nullExtendedIndexes).anyMatch(index -> chunk.column(index).isNull(row));
  }
}
