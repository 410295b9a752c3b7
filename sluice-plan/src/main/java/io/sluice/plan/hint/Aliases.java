package io.sluice.plan.hint;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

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
    if (!reads.isEmpty()) {
      wholes.add(new Whole(alias, reads));
    }
  }

  public boolean isNamed(Column column) {
    return byColumn.containsKey(column);
  }

  boolean isWhole(Alias alias) {
    return wholes.stream().anyMatch(whole -> whole.alias.equals(alias));
  }

  /// What the leaf itself is called, whatever it is part of.
  public Set<Alias> ofLeaf(Plan leaf) {
    return reads(leaf).stream().map(Read::alias).collect(Collectors.toSet());
  }

  /// A leaf with the plan's columns is about to take its place.
  public void standInFor(Plan plan) {
    if (!byColumn.isEmpty()) {
      label(plan, reads(plan));
    }
  }

  /// A copy of a CTE's definition, given as its leaves, is to be read apart from the original.
  public void separate(List<Plan> leaves) {
    Map<Read, Read> copies = new HashMap<>();
    for (Plan leaf : leaves) {
      Set<Read> own = new LinkedHashSet<>();
      for (Read read : reads(leaf)) {
        own.add(copies.computeIfAbsent(read, _ -> new Read(readCount++, read.alias)));
      }
      label(leaf, own);
    }
    for (Whole whole : List.copyOf(wholes)) {
      if (copies.keySet().containsAll(whole.reads)) {
        wholes.add(
            new Whole(
                whole.alias,
                whole.reads.stream()
                    .map(copies::get)
                    .collect(Collectors.toCollection(HashSet::new))));
      }
    }
  }

  /// The leaves of a CTE's definition take the place of its scan.
  ///
  /// @param keepsName whether they go on as a whole under the scan's alias
  void inline(Plan scan, List<Plan> leaves, Predicate<Alias> keepsName) {
    Set<Read> inner = new LinkedHashSet<>();
    leaves.forEach(leaf -> collect(leaf, inner));
    for (Read read : reads(scan)) {
      List<Whole> around = wholes.stream().filter(whole -> whole.reads.contains(read)).toList();
      wholes.removeIf(whole -> whole.reads.contains(read));
      if (keepsName.test(read.alias)) {
        wholes.add(new Whole(read.alias, new HashSet<>(inner)));
      }
      for (Whole whole : around) {
        whole.reads.remove(read);
        whole.reads.addAll(inner);
        wholes.add(whole);
      }
    }
  }

  /// Copied columns are of the same reads as their originals.
  void copy(Map<Column, Column> copies) {
    if (!byColumn.isEmpty()) {
      copies.forEach(
          (original, copy) -> {
            if (byColumn.containsKey(original)) {
              byColumn.put(copy, byColumn.get(original));
            }
          });
    }
  }

  /// Forgets the reads that rewrites have removed, and gives the aliases that are left.
  Set<Alias> retain(Plan root) {
    Set<Read> left = new HashSet<>();
    Plans.preorder(root).stream()
        .filter(Plan.Leaf.class::isInstance)
        .forEach(leaf -> collect(leaf, left));
    wholes.forEach(whole -> whole.reads.retainAll(left));
    wholes.removeIf(whole -> whole.reads.isEmpty());
    Set<Alias> aliases = new HashSet<>();
    left.forEach(read -> aliases.add(read.alias));
    wholes.forEach(whole -> aliases.add(whole.alias));
    return aliases;
  }

  public boolean isEmpty() {
    return byColumn.isEmpty();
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
    if (!reads.isEmpty()) {
      leaf.output().forEach(column -> byColumn.put(column, reads));
    }
  }
}
