package io.sluice.planner.estimate;

import java.util.List;

/// How two inputs meet on equal keys. The narrower domain is taken to lie within the wider one.
///
/// @param left lines up with `right`
/// @param largerRows those of the larger input
public record KeyMatch(List<ColumnEstimate> left, List<ColumnEstimate> right, double largerRows) {
  private static final double NEARLY_ALL = 0.85;
  private static final double FAR_MORE = 8;

  /// The fraction of all pairs of rows that match.
  ///
  /// Several keys between the same two tables are taken for one composite key, which has no more
  /// values than its table has rows. That is the smaller table, unless the larger has values that
  /// it lacks. Keys from several tables tell no more rows apart than the larger input has.
  public double selectivity() {
    double values = 1;
    double mostSelective = 1;
    double notNull = 1;
    for (int first = 0; first < left.size(); first++) {
      double composite = compositeValues(first);
      values *= composite;
      mostSelective = Math.max(mostSelective, composite);
      notNull *= (1 - left.get(first).nullFraction()) * (1 - right.get(first).nullFraction());
    }
    return notNull / Math.max(mostSelective, Math.min(values, largerRows));
  }

  /// The values of all keys between the same tables as this one; 1 unless it is their first.
  private double compositeValues(int first) {
    ColumnEstimate.Origin leftOrigin = left.get(first).origin();
    ColumnEstimate.Origin rightOrigin = right.get(first).origin();
    boolean isLeftSmaller = leftOrigin.rows() < rightOrigin.rows();
    boolean smallerHasAll = true;
    double product = 1;
    double widest = 1;
    for (int key = 0; key < left.size(); key++) {
      if (left.get(key).origin().equals(leftOrigin)
          && right.get(key).origin().equals(rightOrigin)) {
        if (key < first) {
          return 1;
        }
        double domain = sharedDomain(left.get(key), right.get(key));
        product *= domain;
        widest = Math.max(widest, domain);
        smallerHasAll &= (isLeftSmaller ? left : right).get(key).domain() >= NEARLY_ALL * domain;
      }
    }
    return Math.max(
        widest,
        Math.min(product, (isLeftSmaller == smallerHasAll ? leftOrigin : rightOrigin).rows()));
  }

  /// The fraction of left rows that have a match.
  ///
  /// @param residual the selectivity of what else a pair must pass
  public double matchedFraction(double rightRows, double residual) {
    double rightKeys = ColumnEstimate.combinations(right, rightRows);
    double passes = 1 - Math.pow(1 - residual, Math.max(1, rightRows / rightKeys));
    return Math.min(1, rightKeys * selectivity()) * passes;
  }

  /// The fraction of left rows without a match. Nobody asks for those expecting none.
  public static double unmatched(double matchedFraction) {
    return Math.max(0.1, 1 - matchedFraction);
  }

  public KeyMatch mirrored() {
    return new KeyMatch(/* left= */ right, /* right= */ left, largerRows);
  }

  /// Without statistics, the smaller input is taken to hold the key that the larger refers to.
  public static double sharedDomain(ColumnEstimate left, ColumnEstimate right) {
    if (!left.isMeasured() || !right.isMeasured()) {
      return Math.min(left.domain(), right.domain());
    }
    ColumnEstimate wide = left.domain() > right.domain() ? left : right;
    ColumnEstimate narrow = left.domain() > right.domain() ? right : left;
    return domainReferredTo(wide, narrow);
  }

  /// A table may refer to only a small part of another, as sales do to a calendar. A selection from
  /// that one which could lie within the part is taken to: people ask about the days that have
  /// data.
  private static double domainReferredTo(ColumnEstimate referred, ColumnEstimate referring) {
    double spanned =
        referred.domain() * (referring.max() - referring.min()) / (referred.max() - referred.min());
    double part = spanned > referring.domain() ? spanned : referring.domain();
    boolean isAimed =
        referring.origin().rows() >= FAR_MORE * part
            && referred.domain() >= FAR_MORE * part
            && referred.distinct() <= 2 * part;
    return isAimed ? Math.max(part, referred.distinct()) : referred.domain();
  }
}
