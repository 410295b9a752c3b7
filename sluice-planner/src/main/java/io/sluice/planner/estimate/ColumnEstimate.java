package io.sluice.planner.estimate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What is believed about one column of one node's output.
///
/// @param domain how many values it could hold. Only a condition on the column itself narrows that,
///   so two columns that draw on one key keep the same domain however their tables are filtered.
/// @param min with `max`, the bounds as numbers; NaN where they are not known
/// @param isMeasured false where no statistics stand behind the counts
public record ColumnEstimate(
    double distinct,
    double domain,
    double nullFraction,
    double min,
    double max,
    boolean isMeasured,
    Origin origin) {

  /// The rows in which a column's values first stood. Columns of one origin may depend on each
  /// other, and have no more combinations than it had rows.
  ///
  /// @param id tells origins apart
  public record Origin(int id, double rows) {}

  static ColumnEstimate unknown(Origin origin) {
    double rows = Math.max(1, origin.rows());
    double distinct = Math.max(Math.min(rows, 200), rows / 10);
    return new ColumnEstimate(distinct, rows, 0, Double.NaN, Double.NaN, false, origin);
  }

  static ColumnEstimate counted(double distinct, Origin origin) {
    return new ColumnEstimate(distinct, distinct, 0, Double.NaN, Double.NaN, true, origin);
  }

  /// A boxed literal's place on the number line, or NaN.
  static double position(@Nullable Object value) {
    return value instanceof Number number ? number.doubleValue() : Double.NaN;
  }

  /// After a condition that only so many of its values pass.
  public ColumnEstimate narrowed(double fraction) {
    return withCounts(distinct * fraction, domain * fraction);
  }

  /// After all but `kept` of the rows are dropped for reasons unrelated to this column.
  public ColumnEstimate thinned(double rows, double kept) {
    double survival =
        kept >= rows ? 1 : 1 - Math.pow(1 - kept / rows, Math.max(1, rows / distinct));
    return withCounts(Math.min(kept, distinct * survival), domain);
  }

  /// After a join that keeps only the values that the other column has too.
  public ColumnEstimate meeting(ColumnEstimate other) {
    return withCounts(Math.min(distinct, other.distinct), Math.min(domain, other.domain));
  }

  /// Where there are only so many rows.
  public ColumnEstimate among(double rows) {
    return withCounts(Math.min(distinct, rows), domain);
  }

  ColumnEstimate withCounts(double newDistinct, double newDomain) {
    return new ColumnEstimate(
        Math.max(1, newDistinct),
        Math.max(1, newDomain),
        nullFraction,
        min,
        max,
        isMeasured,
        origin);
  }

  ColumnEstimate withoutBounds() {
    return new ColumnEstimate(
        distinct, domain, nullFraction, Double.NaN, Double.NaN, isMeasured, origin);
  }

  /// How many combinations of the columns there are among the rows.
  static double combinations(List<ColumnEstimate> columns, double rows) {
    Map<Origin, Double> byOrigin = new LinkedHashMap<>();
    columns.forEach(column -> byOrigin.merge(column.origin(), column.distinct(), (a, b) -> a * b));
    double product = 1;
    for (var entry : byOrigin.entrySet()) {
      product *= Math.min(entry.getValue(), entry.getKey().rows());
    }
    return Math.max(1, Math.min(product, rows));
  }
}
