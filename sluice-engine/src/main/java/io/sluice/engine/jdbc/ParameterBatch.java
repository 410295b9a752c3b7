package io.sluice.engine.jdbc;

import io.sluice.engine.ParameterRows;
import io.sluice.plan.Expr;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The parameters of a prepared statement's batch, held by column. Rows go to the session in bulk
/// where it takes them, and those that it refuses are halved until the one at fault runs alone, and
/// fails as it would have in its turn.
final class ParameterBatch {
  /// So few rows are not worth halving.
  private static final int FEW_ROWS = 8;

  /// These bound the arrays of one stretch.
  private static final int MAX_STRETCH_ROWS = 1 << 20;

  private static final long MAX_STRETCH_TEXT_BYTES = 64 << 20;

  enum Outcome {
    DONE,
    /// For the fault of a row, and without any effect.
    REFUSED,
    /// The statement must run once for each row.
    UNSUITABLE
  }

  interface Target {
    Outcome runAll(ParameterRows rows) throws SQLException;

    /// Returns the update count.
    long runOne(List<Expr.Literal> parameters) throws SQLException;
  }

  /// Each is a stretch of rows whose parameters have the same types.
  private final List<ParameterRows> stretches = new ArrayList<>();

  private final ParameterColumn[] columns;
  private int openRows;
  private long openTextBytes;
  private int size;
  private long closedTextBytes;
  private boolean isUnsuitable;

  ParameterBatch(int width) {
    columns = new ParameterColumn[width];
    Arrays.setAll(columns, _ -> new ParameterColumn());
  }

  int size() {
    return size;
  }

  long textBytes() {
    return closedTextBytes + openTextBytes;
  }

  void add(Expr.Literal[] row) {
    boolean fits = openRows < MAX_STRETCH_ROWS && openTextBytes < MAX_STRETCH_TEXT_BYTES;
    for (int i = 0; i < columns.length; i++) {
      fits &= columns[i].takes(row[i]);
    }
    if (!fits) {
      endStretch();
    }
    long textBytes = 0;
    for (int i = 0; i < columns.length; i++) {
      columns[i].add(row[i]);
      textBytes += columns[i].textBytes();
    }
    openTextBytes = textBytes;
    openRows++;
    size++;
  }

  void run(Target target, Batch batch) throws SQLException {
    endStretch();
    for (ParameterRows rows : stretches) {
      run(rows, target, batch);
    }
  }

  private void run(ParameterRows rows, Target target, Batch batch) throws SQLException {
    Outcome outcome = isUnsuitable || rows.count() <= 1 ? null : target.runAll(rows);
    isUnsuitable |= outcome == Outcome.UNSUITABLE;
    if (outcome == Outcome.DONE) {
      batch.countEach(rows.count());
    } else if (outcome == Outcome.REFUSED && rows.count() > FEW_ROWS) {
      int half = rows.count() / 2;
      run(rows.slice(0, half), target, batch);
      run(rows.slice(half, rows.count() - half), target, batch);
    } else {
      for (int row = rows.first(); row < rows.first() + rows.count(); row++) {
        List<Expr.Literal> parameters = new ArrayList<>(columns.length);
        for (int i = 0; i < columns.length; i++) {
          parameters.add(ParameterColumn.literal(rows.types().get(i), rows.columns().get(i), row));
        }
        batch.count(target.runOne(parameters));
      }
    }
  }

  private void endStretch() {
    stretches.add(
        new ParameterRows(
            Arrays.stream(columns).map(ParameterColumn::type).toList(),
            Arrays.stream(columns).map(ParameterColumn::build).toList(),
            0,
            openRows));
    Arrays.setAll(columns, _ -> new ParameterColumn());
    closedTextBytes += openTextBytes;
    openRows = 0;
    openTextBytes = 0;
  }
}
