package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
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

  private final Casts casts;
  private final Comparisons comparisons;
  private final Overloads overloads;

  public Operators(Casts casts, Comparisons comparisons, Overloads overloads) {
    this.casts = casts;
    this.comparisons = comparisons;
    this.overloads = overloads;
  }

  public Expr prefix(String symbol, Operand operand, int offset) {
    if (symbol.equals("+") && Category.of(operand.kind()) == Category.NUMBER) {
      return operand.expr();
    }
    String function = PREFIX_FUNCTIONS.get(symbol);
    if (function == null) {
      return overloads.operator(symbol, List.of(operand), offset).call();
    }
    // Unlike `sqrt`, its operator has no numeric form.
    boolean isRoot = symbol.endsWith("/") && operand.kind() == TypeKind.NUMERIC;
    Operand argument = isRoot ? operand.with(casts.toKind(operand, TypeKind.DOUBLE)) : operand;
    return overloads.function(function, List.of(argument), offset).call();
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
    if (symbol.endsWith("~~") && left.kind() == TypeKind.BYTEA) {
      throw SluiceException.unsupported("LIKE for bytea").at(offset);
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
