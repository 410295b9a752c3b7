package io.sluice.exec.expr;

import static io.sluice.exec.expr.Expressions.bigint;
import static io.sluice.exec.expr.Expressions.call;
import static io.sluice.exec.expr.Expressions.compare;
import static io.sluice.exec.expr.Expressions.when;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/// Random expressions over `bigint` columns, and what SQL says that they mean. Every division is
/// guarded, and parts recur so that they are shared.
final class RandomExprs {
  private final Random random;
  private final List<Column> columns;
  private final List<Expr> earlier = new ArrayList<>();

  RandomExprs(Random random, List<Column> columns) {
    this.random = random;
    this.columns = columns;
  }

  List<List<Long>> rows(int count) {
    boolean hasNulls = random.nextBoolean();
    return IntStream.range(0, count)
        .mapToObj(_ -> columns.stream().map(_ -> value(hasNulls)).toList())
        .toList();
  }

  Expr number(int depth) {
    Expr number =
        switch (random.nextInt(depth <= 0 ? 3 : 9)) {
          case 0 -> new Expr.Literal(SqlType.BIGINT, value(true));
          case 1, 2 -> columns.get(random.nextInt(columns.size())).ref();
          case 3 -> call(random.nextBoolean() ? "+" : "-", number(depth - 1), number(depth - 1));
          case 4 -> call("*", number(depth - 1), number(0));
          case 5 -> new Expr.Coalesce(List.of(number(depth - 1), number(0), number(depth - 1)));
          case 6 ->
              new Expr.Case(
                  List.of(
                      new Expr.When(predicate(depth - 1), number(depth - 2)),
                      new Expr.When(predicate(depth - 2), number(0))),
                  number(depth - 1));
          case 7 -> {
            Expr divisor = number(depth - 1);
            yield when(compare(divisor, "=", bigint(0)), number(0), call("/", number(0), divisor));
          }
          default -> earlier.isEmpty() ? bigint(1) : earlier.getLast();
        };
    if (depth == 1) {
      earlier.add(number);
    }
    return number;
  }

  Expr predicate(int depth) {
    return switch (random.nextInt(depth <= 0 ? 4 : 8)) {
      case 0, 1 ->
          new Expr.Compare(
              Comparison.values()[random.nextInt(8)], number(depth - 1), number(depth - 1));
      case 2 -> new Expr.IsNull(number(depth - 1));
      case 3 -> new Expr.InList(number(depth - 1), List.of(number(0), bigint(2), number(0)));
      case 4 -> new Expr.Not(predicate(depth - 1));
      case 5 -> new Expr.And(List.of(predicate(depth - 1), predicate(0), predicate(depth - 1)));
      case 6 -> new Expr.Or(List.of(predicate(depth - 1), predicate(0), predicate(depth - 1)));
      default -> {
        Expr divisor = number(depth - 1);
        yield new Expr.And(
            List.of(
                compare(divisor, "<>", bigint(0)),
                compare(call("/", bigint(6), divisor), ">", bigint(1))));
      }
    };
  }

  Object model(Expr expr, List<Long> row) {
    List<Object> parts = Exprs.children(expr).stream().map(child -> model(child, row)).toList();
    return switch (expr) {
      case Expr.Literal literal -> literal.value();
      case Expr.ColumnRef(var column) -> row.get(columns.indexOf(column));
      case Expr.Call call -> arithmetic(call.function().name(), parts);
      case Expr.Compare compare -> compared(compare.operator(), parts.get(0), parts.get(1));
      case Expr.IsNull _ -> parts.getFirst() == null;
      case Expr.Not _ -> parts.getFirst() instanceof Boolean flag ? !flag : null;
      case Expr.And _ -> connected(false, parts);
      case Expr.Or _ -> connected(true, parts);
      case Expr.InList _ ->
          connected(
              true,
              parts.stream()
                  .skip(1)
                  .map(each -> compared(Comparison.EQUAL, parts.getFirst(), each))
                  .toList());
      case Expr.Coalesce _ -> parts.stream().filter(Objects::nonNull).findFirst().orElse(null);
      case Expr.Case _ ->
          parts.contains(true) ? parts.get(parts.indexOf(true) + 1) : parts.getLast();
      default -> throw new IllegalArgumentException(expr.toString());
    };
  }

  private Long value(boolean mayBeNull) {
    return mayBeNull && random.nextInt(6) == 0 ? null : (Long) random.nextLong(-3, 5);
  }

  private static Object arithmetic(String symbol, List<Object> parts) {
    if (!(parts.get(0) instanceof Long left && parts.get(1) instanceof Long right)) {
      return null;
    }
    return switch (symbol) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      default -> right == 0 ? null : (Long) (left / right);
    };
  }

  private static Object compared(Comparison operator, Object left, Object right) {
    if (operator == Comparison.DISTINCT || operator == Comparison.NOT_DISTINCT) {
      return Objects.equals(left, right) == (operator == Comparison.NOT_DISTINCT);
    }
    if (!(left instanceof Long a && right instanceof Long b)) {
      return null;
    }
    return operator.symbol().contains(a < b ? "<" : a > b ? ">" : "=");
  }

  private static Object connected(boolean decisive, List<Object> terms) {
    if (terms.contains(decisive)) {
      return decisive;
    }
    return terms.contains(null) ? null : (Boolean) !decisive;
  }
}
