package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.GroupBy;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The keys of a `GROUP BY`, each once, and its grouping sets as indexes into them.
final class GroupKeys {
  private static final int MAX_SETS = 4096;
  private static final int MAX_CUBE_ELEMENTS = 12;

  /// A key's value, and a name for its column.
  record Key(Expr value, String name) {}

  private final Context context;
  private final Function<Expression, Key> binder;
  private final Map<Expr, Integer> indexes = new LinkedHashMap<>();
  private final List<String> names = new ArrayList<>();
  private final int offset;
  private final List<BitSet> sets;

  /// Without a clause, there is one empty set.
  GroupKeys(Context context, @Nullable GroupBy clause, Function<Expression, Key> binder) {
    this.context = context;
    this.binder = binder;
    this.offset = clause == null ? 0 : clause.offset();
    List<BitSet> product = List.of(new BitSet());
    for (GroupBy.Element element :
        clause == null ? List.<GroupBy.Element>of() : clause.elements()) {
      product = product(product, expand(element));
    }
    sets = clause != null && clause.isDistinct() ? product.stream().distinct().toList() : product;
  }

  List<Expr> values() {
    return List.copyOf(indexes.keySet());
  }

  String name(int index) {
    return names.get(index);
  }

  List<List<Integer>> sets() {
    return sets.stream().map(set -> set.stream().boxed().toList()).toList();
  }

  /// The value of `GROUPING`: a bit for each key, the last lowest, that is 1 if the row's set lacks
  /// it.
  Expr mask(List<Expr> keys, Column setIndex, int callOffset) {
    Expr mask = null;
    for (int i = 0; i < keys.size(); i++) {
      Integer index = Equivalence.lookUp(indexes, keys.get(i));
      if (index == null) {
        throw Errors.at(
            callOffset,
            SqlState.GROUPING_ERROR,
            "arguments to GROUPING must be grouping expressions of the associated query level");
      }
      List<Expr> lacking =
          IntStream.range(0, sets.size())
              .filter(set -> !sets.get(set).get(index))
              .mapToObj(GroupKeys::integer)
              .toList();
      if (!lacking.isEmpty()) {
        Expr.When lacks =
            new Expr.When(
                new Expr.InList(setIndex.ref(), lacking), integer(1 << (keys.size() - 1 - i)));
        Operand bit = new Operand(new Expr.Case(List.of(lacks), integer(0)), callOffset);
        mask =
            mask == null
                ? bit.expr()
                : context.overloads.operator("+", List.of(bit.with(mask), bit), callOffset).call();
      }
    }
    return mask == null ? integer(0) : mask;
  }

  private static Expr integer(int value) {
    return new Expr.Literal(SqlType.INTEGER, (long) value);
  }

  private List<BitSet> expand(GroupBy.Element element) {
    List<BitSet> expanded = new ArrayList<>();
    switch (element) {
      case GroupBy.Keys(var keys) -> expanded.add(bind(keys));
      case GroupBy.Rollup(var keys) -> {
        checkCount(keys.size() + 1L);
        expanded.add(new BitSet());
        keys.forEach(key -> expanded.add(union(expanded.getLast(), bind(List.of(key)))));
        Collections.reverse(expanded);
      }
      case GroupBy.Cube(var keys, int cubeOffset) -> {
        if (keys.size() > MAX_CUBE_ELEMENTS) {
          throw Errors.at(
              cubeOffset,
              SqlState.TOO_MANY_COLUMNS,
              "CUBE is limited to %s elements",
              MAX_CUBE_ELEMENTS);
        }
        List<BitSet> cube = List.of(new BitSet());
        for (Expression key : keys) {
          cube = product(cube, List.of(bind(List.of(key)), new BitSet()));
        }
        expanded.addAll(cube);
      }
      case GroupBy.Sets(var elements) -> {
        for (GroupBy.Element inner : elements) {
          expanded.addAll(expand(inner));
          checkCount(expanded.size());
        }
      }
    }
    return expanded;
  }

  private BitSet bind(List<Expression> keys) {
    BitSet set = new BitSet();
    for (Expression written : keys) {
      if (written instanceof Expression.Row row) {
        set.or(bind(row.fields()));
      } else {
        Key key = binder.apply(written);
        Integer index = Equivalence.lookUp(indexes, key.value());
        if (index == null) {
          index = names.size();
          indexes.put(key.value(), index);
          names.add(key.name());
          Outputs.checkWidth(names.size(), written.offset());
        }
        set.set(index);
      }
    }
    return set;
  }

  private List<BitSet> product(List<BitSet> left, List<BitSet> right) {
    checkCount((long) left.size() * right.size());
    context.grow((long) left.size() * right.size() - 1, offset);
    return left.stream().flatMap(one -> right.stream().map(other -> union(one, other))).toList();
  }

  private static BitSet union(BitSet one, BitSet other) {
    BitSet both = (BitSet) one.clone();
    both.or(other);
    return both;
  }

  private void checkCount(long count) {
    if (count > MAX_SETS) {
      throw Errors.at(
          offset,
          SqlState.STATEMENT_TOO_COMPLEX,
          "too many grouping sets present (maximum %s)",
          MAX_SETS);
    }
  }
}
