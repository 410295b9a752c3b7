package io.sluice.exec.join;

import io.sluice.exec.rows.RandomRows;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The join kinds as their definitions read, over boxed rows. A row has its keys first, and last an
/// integer for the residual, which is `left < right`.
record ReferenceJoin(JoinKind kind, List<Plan.JoinKey> keys, boolean hasResidual) {
  /// The rows that the probe puts out, or null if a scalar subquery has two; and those that trail.
  record Result(List<List<Object>> probed, List<List<Object>> trailing) {}

  Result run(List<List<Object>> left, List<List<Object>> right, int rightWidth) {
    boolean isNullAware =
        !keys.isEmpty() && (kind == JoinKind.NULL_AWARE_MARK || kind == JoinKind.NULL_AWARE_ANTI);
    int plainKeys = keys.size() - (isNullAware ? 1 : 0);
    Map<List<Object>, List<Integer>> index = new HashMap<>();
    for (int row = 0; row < right.size(); row++) {
      index.computeIfAbsent(key(right.get(row), plainKeys), _ -> new ArrayList<>()).add(row);
    }
    index.remove(null);
    boolean[] matched = new boolean[right.size()];
    List<List<Object>> probed = new ArrayList<>();
    for (List<Object> row : left) {
      List<List<Object>> partners = new ArrayList<>();
      for (int candidate : index.getOrDefault(key(row, plainKeys), List.of())) {
        if (passesResidual(row, right.get(candidate))) {
          matched[candidate] = true;
          partners.add(right.get(candidate));
        }
      }
      if (kind == JoinKind.SINGLE && partners.size() > 1) {
        return new Result(null, List.of());
      }
      Boolean mark = isNullAware ? any(row, partners) : Boolean.valueOf(!partners.isEmpty());
      emit(row, partners, mark, rightWidth, probed);
    }
    List<List<Object>> trailing = new ArrayList<>();
    for (int row = 0; row < right.size(); row++) {
      switch (kind) {
        case RIGHT, FULL -> {
          if (!matched[row]) {
            trailing.add(concat(Collections.nCopies(rightWidth, null), right.get(row)));
          }
        }
        case RIGHT_SEMI, RIGHT_ANTI -> {
          if (matched[row] == (kind == JoinKind.RIGHT_SEMI)) {
            trailing.add(right.get(row));
          }
        }
        default -> {}
      }
    }
    return new Result(probed, trailing);
  }

  private void emit(
      List<Object> row,
      List<List<Object>> partners,
      Boolean mark,
      int rightWidth,
      List<List<Object>> out) {
    switch (kind) {
      case INNER, RIGHT, LEFT, FULL, SINGLE -> {
        partners.forEach(partner -> out.add(concat(row, partner)));
        if (partners.isEmpty() && kind != JoinKind.INNER && kind != JoinKind.RIGHT) {
          out.add(concat(row, Collections.nCopies(rightWidth, null)));
        }
      }
      case SEMI, ANTI, NULL_AWARE_ANTI -> {
        if (mark != null && mark == (kind == JoinKind.SEMI)) {
          out.add(row);
        }
      }
      case MARK, NULL_AWARE_MARK -> out.add(concat(row, Collections.singletonList(mark)));
      case RIGHT_SEMI, RIGHT_ANTI -> {}
    }
  }

  private Boolean any(List<Object> row, List<List<Object>> partners) {
    Object value = row.get(keys.size() - 1);
    Boolean mark = false;
    for (List<Object> partner : partners) {
      Object other = partner.get(keys.size() - 1);
      if (value == null || other == null) {
        mark = null;
      } else if (RandomRows.compare(value, other) == 0) {
        return true;
      }
    }
    return mark;
  }

  private boolean passesResidual(List<Object> left, List<Object> right) {
    return !hasResidual
        || left.getLast() instanceof Long low && right.getLast() instanceof Long high && low < high;
  }

  /// Null for a key that matches nothing.
  private List<Object> key(List<Object> row, int length) {
    for (int column = 0; column < length; column++) {
      if (row.get(column) == null && !keys.get(column).nullsEqual()) {
        return null;
      }
    }
    return RandomRows.canonical(row.subList(0, length));
  }

  private static List<Object> concat(List<Object> left, List<Object> right) {
    List<Object> row = new ArrayList<>(left);
    row.addAll(right);
    return row;
  }
}
