package io.sluice.sql.parse;

import java.util.List;

/// How tightly operators bind, loosest first.
enum Precedence {
  /// Not an operator.
  NONE,
  OR,
  AND,
  NOT,
  IS,
  COMPARISON,
  /// `BETWEEN`, `IN`, `LIKE` and their kin.
  MEMBERSHIP,
  OTHER,
  SUM,
  PRODUCT,
  POWER,
  /// `AT TIME ZONE` and `AT LOCAL`.
  AT,
  COLLATE,
  SIGN,
  CAST;

  private static final List<Precedence> ALL = List.of(values());

  Precedence tighter() {
    return ALL.get(ordinal() + 1);
  }

  static Precedence ofSymbol(String symbol) {
    return switch (symbol) {
      case "=>" -> NONE;
      case "=", "<>", "!=", "<", "<=", ">", ">=" -> COMPARISON;
      case "+", "-" -> SUM;
      case "*", "/", "%" -> PRODUCT;
      case "^" -> POWER;
      default -> OTHER;
    };
  }
}
