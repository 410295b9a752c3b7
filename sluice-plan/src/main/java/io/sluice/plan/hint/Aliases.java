package io.sluice.plan.hint;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Knows which aliases a part of a plan is made of. A leaf is recognised by its columns, which keep
/// their identities through rewrites. A rewrite that copies or replaces leaves says so here.
public final class Aliases {
  /// One read of an alias. A CTE that is inlined twice reads each of its tables twice.
  private record Read(int id, Alias alias) {}

  /// An alias that stands for several reads together.
  private record Whole(Alias alias, Set<Read> reads) {}

  private final Map<Column, Set<Read>> byColumn = new HashMap<>();

  /// Each comes before those that hold it.
  private final List<Whole> wholes = new ArrayList<>();

  private int readCount;

  public void nameLeaf(Plan leaf, Alias alias) {
    label(leaf, Set.of(new Read(readCount++, alias)));
  }

  /// Names a subquery, after its leaves and any subqueries in it.
  public void nameWhole(List<Plan> leaves, Alias alias) {
    Set<Read> reads = new LinkedHashSet<>();
    leaves.forEach(leaf -> collect(leaf, reads));
    wholes.add(new Whole(alias, reads));
  }

  public boolean isNamed(Column column) {
    return byColumn.containsKey(column);
  }

  /// The aliases below the node, where a whole hides its parts.
  Set<Alias> of(Plan node) {
    Set<Read> reads = reads(node);
    Set<Alias> aliases = new LinkedHashSet<>();
    for (Whole whole : wholes.reversed()) {
      if (!whole.reads.isEmpty() && reads.containsAll(whole.reads)) {
        aliases.add(whole.alias);
        reads.removeAll(whole.reads);
      }
    }
    reads.forEach(read -> aliases.add(read.alias));
    return aliases;
  }

  private Set<Read> reads(Plan node) {
    Set<Read> reads = new LinkedHashSet<>();
    collect(node, reads);
    return reads;
  }

  private void collect(Plan node, Set<Read> reads) {
    switch (node) {
      case Plan.Leaf leaf ->
          leaf.output().forEach(column -> reads.addAll(byColumn.getOrDefault(column, Set.of())));
      case Plan.With with -> collect(with.body(), reads);
      default -> node.inputs().forEach(input -> collect(input, reads));
    }
  }

  private void label(Plan leaf, Set<Read> reads) {
    leaf.output().forEach(column -> byColumn.put(column, reads));
  }
}
