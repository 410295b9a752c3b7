package io.sluice.planner.estimate;

import java.util.List;

/// How two inputs meet on equal keys. The narrower domain is taken to lie within the wider one.
///
/// @param left lines up with `right`
public record KeyMatch(List<ColumnEstimate> left, List<ColumnEstimate> right) {
  private static final double FAR_MORE = 8;

  /// The fraction of all pairs of rows that match.
  ///
  /// Several keys between the same two tables are taken for one composite key of the smaller table,
  /// which has no more values than that table has rows.
  public double selectivity() {
    double result = 1;
    for (int first = 0; first < left.size(); first++) {
      double product = 1;
      double widest = 1;
      boolean leadsItsGroup = true;
      for (int key = 0; key < left.size() && leadsItsGroup; key++) {
        if (left.get(key).origin().equals(left.get(first).origin())
            && right.get(key).origin().equals(right.get(first).origin())) {
          leadsItsGroup = key >= first;
          double domain = sharedDomain(left.get(key), right.get(key));
          product *= domain;
          widest = Math.max(widest, domain);
        }
      }
      if (leadsItsGroup) {
        double smaller =
            Math.min(left.get(first).origin().rows(), right.get(first).origin().rows());
        result /= Math.max(widest, Math.min(product, smaller));
      }
      result *= (1 - left.get(first).nullFraction()) * (1 - right.get(first).nullFraction());
    }
    return result;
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
    return new KeyMatch(/* left= */ right, /* right= */ left);
  }

  /// Without statistics, the smaller input is taken to hold the key that the larger refers to.
  public static double sharedDomain(ColumnEstimate left, ColumnEstimate right) {
    if (!left.isMeasured() || !right.isMeasured()) {
      return Math.min(left.domain(), right.domain());
    }
    ColumnEstimate wide = left.domain() > right.domain() ? left : right;
    ColumnEstimate narrow = left.domain() > right.domain() ? right : left;
    return aimsAt(wide, narrow) ? Math.max(narrow.domain(), wide.distinct()) : wide.domain();
  }

  /// Whether a table that refers to only a small part of another, as sales do to a calendar, meets
  /// a selection from that one which could lie within the part. People ask about the days that have
  /// data.
  private static boolean aimsAt(ColumnEstimate referred, ColumnEstimate referring) {
    return referring.origin().rows() >= FAR_MORE * referring.domain()
        && referred.domain() >= FAR_MORE * referring.domain()
        && referred.distinct() <= 2 * referring.domain();
  }
}
