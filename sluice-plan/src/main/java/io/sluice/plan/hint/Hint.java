package io.sluice.plan.hint;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// One hint, with its names resolved.
public sealed interface Hint {
  Source source();

  /// All that it names. A join, or an input of one, is meant if it has exactly these.
  Set<Alias> tables();

  /// Tells a hint from all others in its statement.
  ///
  /// @param text as it was written
  record Source(int id, String text) {}

  /// The tables are joined with each other, as the tree says, before any other is.
  record Leading(Source source, Order order) implements Hint {
    @Override
    public Set<Alias> tables() {
      return order.tables();
    }
  }

  /// A tree of joins.
  sealed interface Order {
    Set<Alias> tables();
  }

  record Table(Alias alias) implements Order {
    @Override
    public Set<Alias> tables() {
      return Set.of(alias);
    }
  }

  /// The items, two or more, are joined from left to right: `((a b) c) d`.
  ///
  /// @param fixesSides whether each later item is the build side of its join
  record Sequence(List<Order> items, boolean fixesSides) implements Order {
    @Override
    public Set<Alias> tables() {
      Set<Alias> tables = new LinkedHashSet<>();
      items.forEach(item -> tables.addAll(item.tables()));
      return tables;
    }
  }

  /// The method of the join that completes the tables.
  record Method(Source source, Set<Alias> tables, JoinMethod method, boolean isForbidden)
      implements Hint {}

  enum JoinMethod {
    HASH,
    NESTED_LOOP
  }

  /// The estimate for one table after its filters, or for the join that completes several.
  record Rows(Source source, Set<Alias> tables, Correction correction, double amount)
      implements Hint {
    /// At least one.
    public double correct(double estimate) {
      return Math.max(
          1,
          switch (correction) {
            case SET -> amount;
            case ADD -> estimate + amount;
            case MULTIPLY -> estimate * amount;
          });
    }
  }

  enum Correction {
    SET,
    ADD,
    MULTIPLY
  }

  /// The stream above the input of a join that has the tables.
  record Move(Source source, Set<Alias> tables, Movement movement, boolean isForbidden)
      implements Hint {}

  enum Movement {
    BROADCAST,
    REDISTRIBUTE
  }

  /// Frequent values in the input that has the tables.
  ///
  /// @param values one list for each hot key, in line with the columns and of their very types; any
  ///   may be NULL. With none, the keys are to be found at run time.
  record Skew(
      Source source, Set<Alias> tables, List<Column> columns, List<List<Expr.Literal>> values)
      implements Hint {
    Skew renamed(Map<Column, Column> names) {
      return new Skew(
          source,
          tables,
          columns.stream().map(column -> names.getOrDefault(column, column)).toList(),
          values);
    }
  }

  /// The subquery's joins are ordered among themselves.
  record NoMerge(Source source, Alias subquery) implements Hint {
    @Override
    public Set<Alias> tables() {
      return Set.of(subquery);
    }
  }
}
