package io.sluice.exec.aggregate;

/// An associative operation on lanes.
enum LaneOperator {
  LEAST(Long.MAX_VALUE),
  GREATEST(Long.MIN_VALUE),
  AND(-1),
  OR(0),
  XOR(0),
  FLOAT_SUM(FloatSum.INITIAL_BITS);

  /// The value that changes no other.
  final long identity;

  LaneOperator(long identity) {
    this.identity = identity;
  }

  /// The operator of a fold over one lane, other than an exact sum.
  static LaneOperator of(Fold fold) {
    return switch (fold) {
      case MIN -> LEAST;
      case MAX -> GREATEST;
      case BIT_AND -> AND;
      case BIT_OR -> OR;
      case BIT_XOR -> XOR;
      case SUM -> FLOAT_SUM;
      case COUNT, SQUARES, MOMENTS, HASHES -> throw new IllegalArgumentException(fold.name());
    };
  }

  /// Comparisons of `this`, unlike a switch, are hoisted out of a caller's loop.
  long apply(long left, long right) {
    if (this == FLOAT_SUM) {
      return Double.doubleToRawLongBits(
          Double.longBitsToDouble(left) + Double.longBitsToDouble(right));
    }
    if (this == LEAST || this == GREATEST) {
      return this == LEAST ? Math.min(left, right) : Math.max(left, right);
    }
    return this == AND ? left & right : this == OR ? left | right : left ^ right;
  }
}
