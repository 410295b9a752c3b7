package io.sluice.sql.type;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Applies an operator of any kind to single values.
public final class Operators {
  private static final Map<String, String> PREFIX_FUNCTIONS =
      Map.of("|/", "sqrt", "||/", "cbrt", "@", "abs");
  private static final Set<String> NEGATED_MATCHES = Set.of("!~", "!~*", "!~~", "!~~*");
  private static final Set<String> ARRAY_TESTS = Set.of("@>", "<@", "&&");

  private final Comparisons comparisons;
  private final Overloads overloads;

  public Operators(Comparisons comparisons, Overloads overloads) {
    this.comparisons = comparisons;
    this.overloads = overloads;
  }

  public Expr prefix(String symbol, Operand operand, int offset) {
    if (symbol.equals("+") && Category.of(operand.kind()) == Category.NUMBER) {
      return operand.expr();
    }
    String function = PREFIX_FUNCTIONS.get(symbol);
    return function == null
        ? overloads.operator(symbol, List.of(operand), offset).call()
        : overloads.function(function, List.of(operand), offset).call();
  }

  public Expr infix(String symbol, Operand left, Operand right, int offset) {
    Optional<Comparison> comparison = Comparisons.ofSymbol(symbol);
    if (comparison.isPresent()) {
      return comparisons.compare(comparison.get(), left, right, offset);
    }
    Expr call = match(symbol, left, right, offset).call();
    return NEGATED_MATCHES.contains(symbol) ? new Expr.Not(call) : call;
  }

  /// The type, without modifiers, that an unknown literal takes to the right of the operator.
  public SqlType rightType(String symbol, Operand left, int offset) {
    if (Comparisons.ofSymbol(symbol).isPresent()) {
      return left.isUnknown() ? SqlType.TEXT : TypeNames.bare(left.type());
    }
    Operand unknown = new Operand(new Expr.Literal(SqlType.UNKNOWN, null), offset);
    return TypeNames.bare(match(symbol, left, unknown, offset).arguments().getLast().type());
  }

  private Overloads.Match match(String symbol, Operand left, Operand right, int offset) {
    List<Operand> operands = List.of(left, right);
    if (symbol.equals("^@")) {
      return overloads.function("starts_with", operands, offset);
    }
    if (ARRAY_TESTS.contains(symbol)
        && !left.isUnknown()
        && !right.isUnknown()
        && !left.typeName().equals(right.typeName())) {
      throw Overloads.noOperator(left.typeName() + " " + symbol + " " + right.typeName())
          .at(offset);
    }
    return overloads.operator(
        NEGATED_MATCHES.contains(symbol) ? symbol.substring(1) : symbol, operands, offset);
  }
}
