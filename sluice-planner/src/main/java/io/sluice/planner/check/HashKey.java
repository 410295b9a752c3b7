package io.sluice.planner.check;

import io.sluice.plan.Column;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The key whose hash chose each row's node, and the columns that are known to show it.
///
/// @param size the number of values in the key; 0 when nothing is known
record HashKey(int size, Set<Witness> witnesses) {
  static final HashKey NONE = new HashKey(0, Set.of());

  /// In every row the column has the key's value at that position or, if it is not exact, NULL.
  record Witness(int position, Column column, boolean isExact) {}

  /// Hashes of the columns, in this order.
  static HashKey of(List<Column> columns) {
    return new HashKey(
        columns.size(),
        IntStream.range(0, columns.size())
            .mapToObj(position -> new Witness(position, columns.get(position), true))
            .collect(Collectors.toSet()));
  }

  boolean shows(int position, Column column, boolean mustBeExact) {
    return witnesses.contains(new Witness(position, column, true))
        || !mustBeExact && witnesses.contains(new Witness(position, column, false));
  }

  boolean holdsAtEveryPosition(IntPredicate test) {
    return size > 0 && IntStream.range(0, size).allMatch(test);
  }

  /// @param origins for each new column, the column whose value it has
  HashKey carriedTo(Map<Column, Column> origins) {
    Set<Witness> carried = new HashSet<>();
    for (Witness witness : witnesses) {
      origins.forEach(
          (column, origin) -> {
            if (origin.equals(witness.column)) {
              carried.add(new Witness(witness.position, column, witness.isExact));
            }
          });
    }
    return new HashKey(size, carried);
  }

  HashKey carriedTo(List<Column> columns, List<Column> origins) {
    Map<Column, Column> originOf = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      originOf.put(columns.get(i), origins.get(i));
    }
    return carriedTo(originOf);
  }

  /// What holds for the rows of both.
  HashKey commonWith(HashKey other) {
    if (size != other.size) {
      return NONE;
    }
    Set<Witness> common = new HashSet<>();
    for (Witness witness : witnesses) {
      if (other.shows(witness.position, witness.column, false)) {
        boolean isExact = witness.isExact && other.shows(witness.position, witness.column, true);
        common.add(new Witness(witness.position, witness.column, isExact));
      }
    }
    return new HashKey(size, common);
  }
}
