package io.sluice.planner.distribute;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Each row is on exactly one data node: that of its key's hash or, without a key, any.
///
/// @param key for each part of the key, the columns that hold it. All are of one hash family.
/// @param nullExtended those of the columns that an outer join may have made NULL in place of the
///   key. They still serve `=`, but their NULLs are not together.
public record Spread(List<Set<Column>> key, Set<Column> nullExtended) implements Placement {
  public static final Spread SCATTERED = new Spread(List.of(), Set.of());

  public static Spread hashed(List<Column> columns) {
    return new Spread(Nodes.map(columns, Set::of), Set.of());
  }

  @Override
  public Site senders() {
    return Site.ALL_NODES;
  }

  boolean holds(int part, Column column, boolean needsNullsTogether) {
    return key.get(part).contains(column) && !(needsNullsTogether && nullExtended.contains(column));
  }

  /// Whether every row is where the hash of exactly these columns would send it.
  boolean isHashedOn(List<Column> columns) {
    return key.size() == columns.size()
        && parts().allMatch(part -> holds(part, columns.get(part), true));
  }

  /// Whether rows that are alike in the columns are on one node.
  public boolean keepsTogether(List<Column> columns) {
    return !key.isEmpty()
        && parts().allMatch(part -> columns.stream().anyMatch(column -> holds(part, column, true)));
  }

  /// The placement of rows in which each `columns[i]` has the value of `sources[i]`.
  public Spread renamed(List<Column> sources, List<Column> columns) {
    List<Set<Column>> renamedKey =
        key.stream().map(part -> images(part, sources, columns)).toList();
    return of(renamedKey, images(nullExtended, sources, columns));
  }

  Spread restrictedTo(List<Column> columns) {
    return renamed(columns, columns);
  }

  public Spread projected(List<Plan.Assignment> assignments) {
    List<Column> sources = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (Plan.Assignment assignment : assignments) {
      Expr value = assignment.value();
      while (value instanceof Expr.Cast cast && keepsHash(cast.input().type(), cast.type())) {
        value = cast.input();
      }
      if (value instanceof Expr.ColumnRef(Column source)) {
        sources.add(source);
        columns.add(assignment.column());
      }
    }
    return renamed(sources, columns);
  }

  /// The placement of rows joined from two inputs that are hashed alike.
  Spread joinedWith(Spread other) {
    return new Spread(
        parts().mapToObj(part -> union(key.get(part), other.key.get(part))).toList(),
        union(nullExtended, other.nullExtended));
  }

  /// The placement of this input's rows after another's, where both name the same columns.
  public Spread appendedTo(Spread other) {
    if (key.size() != other.key.size()) {
      return SCATTERED;
    }
    return of(
        parts().mapToObj(part -> intersection(key.get(part), other.key.get(part))).toList(),
        union(nullExtended, other.nullExtended));
  }

  /// Adds a column that a join made equal to `known`.
  Spread withEqual(Column known, Column added, boolean nullsEqual) {
    return of(
        key.stream().map(part -> part.contains(known) ? union(part, Set.of(added)) : part).toList(),
        nullsEqual && nullExtended.contains(known)
            ? union(nullExtended, Set.of(added))
            : nullExtended);
  }

  Spread withNullExtended(List<Column> columns) {
    return of(key, union(nullExtended, columns));
  }

  private IntStream parts() {
    return IntStream.range(0, key.size());
  }

  private static Spread of(List<Set<Column>> key, Set<Column> nullExtended) {
    if (key.stream().anyMatch(Set::isEmpty)) {
      return SCATTERED;
    }
    return new Spread(key, intersection(nullExtended, key.stream().flatMap(Set::stream).toList()));
  }

  /// Whether the cast stays within a hash family and neither rounds nor cuts a value.
  private static boolean keepsHash(SqlType from, SqlType to) {
    if (from.kind().isInteger()) {
      return to.kind().isInteger() || to.kind() == TypeKind.NUMERIC && to.scale() >= 0;
    }
    if (from.kind() == TypeKind.NUMERIC) {
      return to.isVariableNumeric()
          || from.isFixedNumeric() && to.isFixedNumeric() && to.scale() >= from.scale()
          || from.isFixedNumeric() && from.scale() <= 0 && to.kind().isInteger();
    }
    if (from.kind().isString()) {
      return to.equals(SqlType.TEXT) || to.equals(SqlType.of(TypeKind.VARCHAR));
    }
    return from.kind().isFloat() && to.kind() == TypeKind.DOUBLE;
  }

  private static Set<Column> images(Set<Column> set, List<Column> sources, List<Column> columns) {
    return IntStream.range(0, sources.size())
        .filter(i -> set.contains(sources.get(i)))
        .mapToObj(columns::get)
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Set<Column> union(Set<Column> first, Collection<Column> second) {
    Set<Column> union = new HashSet<>(first);
    union.addAll(second);
    return union;
  }

  private static Set<Column> intersection(Set<Column> first, Collection<Column> second) {
    return second.stream().filter(first::contains).collect(Collectors.toUnmodifiableSet());
  }
}
