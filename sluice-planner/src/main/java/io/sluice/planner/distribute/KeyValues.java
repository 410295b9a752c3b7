package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.ShardMap;
import io.sluice.data.vector.Values;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// For some columns, the hashes of all the values that they can have. NULL counts as a value.
record KeyValues(Map<Column, Set<Long>> hashes) {
  static final KeyValues ANY = new KeyValues(Map.of());

  static KeyValues of(Column column, List<Expr.Literal> values) {
    return new KeyValues(
        Map.of(column, values.stream().map(KeyValues::hashOf).collect(Collectors.toSet())));
  }

  /// What holds of rows that meet any one of the alternatives.
  static KeyValues anyOf(List<KeyValues> alternatives) {
    Map<Column, Set<Long>> common = new HashMap<>();
    for (Column column : alternatives.getFirst().hashes.keySet()) {
      if (alternatives.stream().allMatch(each -> each.hashes.containsKey(column))) {
        Set<Long> all = new HashSet<>();
        alternatives.forEach(each -> all.addAll(requireNonNull(each.hashes.get(column))));
        common.put(column, all);
      }
    }
    return new KeyValues(common);
  }

  static KeyValues allOf(List<KeyValues> conditions) {
    Map<Column, Set<Long>> all = new HashMap<>();
    for (KeyValues condition : conditions) {
      condition.hashes.forEach((column, values) -> all.merge(column, values, KeyValues::common));
    }
    return new KeyValues(all);
  }

  boolean isAny() {
    return hashes.isEmpty();
  }

  KeyValues and(KeyValues other) {
    return isAny() ? other : other.isAny() ? this : allOf(List.of(this, other));
  }

  /// What holds of each `columns[i]`, which has the value of `sources[i]`.
  KeyValues renamed(List<Column> sources, List<Column> columns) {
    if (isAny()) {
      return this;
    }
    Map<Column, Set<Long>> renamed = new HashMap<>();
    for (int i = 0; i < sources.size(); i++) {
      Set<Long> values = hashes.get(sources.get(i));
      if (values != null) {
        renamed.merge(columns.get(i), values, KeyValues::common);
      }
    }
    return new KeyValues(renamed);
  }

  KeyValues restrictedTo(List<Column> columns) {
    return renamed(columns, columns);
  }

  KeyValues orNull() {
    Map<Column, Set<Long>> widened = new HashMap<>(hashes);
    widened.replaceAll((_, values) -> new HashSet<>(values));
    widened.values().forEach(values -> values.add(Hashes.NULL_HASH));
    return new KeyValues(widened);
  }

  /// The nodes that can own a row whose key is these columns.
  BitSet owners(List<Column> key, ShardMap shards) {
    BitSet owners = new BitSet();
    if (hashes.keySet().containsAll(key)) {
      List<Set<Long>> parts = key.stream().map(part -> requireNonNull(hashes.get(part))).toList();
      if (parts.stream().noneMatch(Set::isEmpty)) {
        parts.getFirst().forEach(hash -> addOwners(hash, parts, 1, shards, owners));
      }
    } else {
      owners.set(0, shards.nodeCount());
    }
    return owners;
  }

  /// However many combinations there are, a few hundred reach every node, and end the search.
  private static void addOwners(
      long hash, List<Set<Long>> parts, int next, ShardMap shards, BitSet owners) {
    if (next == parts.size()) {
      owners.set(shards.nodeOf(hash));
      return;
    }
    for (long part : parts.get(next)) {
      if (owners.cardinality() == shards.nodeCount()) {
        return;
      }
      addOwners(Hashes.combine(hash, part), parts, next + 1, shards, owners);
    }
  }

  private static Set<Long> common(Set<Long> first, Set<Long> second) {
    return first.stream().filter(second::contains).collect(Collectors.toSet());
  }

  private static long hashOf(Expr.Literal literal) {
    SqlType type = literal.type();
    return Hashes.ofColumn(type, Values.repeat(type, literal.value(), 1), 1, Allocator.HEAP)[0];
  }
}
