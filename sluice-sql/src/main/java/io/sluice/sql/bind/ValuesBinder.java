package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/// Binds one `VALUES` list. Between its two steps the caller gives the columns their types.
final class ValuesBinder {
  private final Context context;
  private final Scope scope;

  /// The rows that a `Values` node cannot hold, because they read columns or subqueries.
  private final BitSet computedRows = new BitSet();

  ValuesBinder(Context context, Scope outer) {
    this.context = context;
    this.scope = outer.with(List.of(), Map.of());
  }

  /// @param isInserted whether the rows are inserted, in which case a single one may hold sets
  List<List<Operand>> bindRows(Query.Values values, boolean isInserted) {
    int width = values.rows().getFirst().size();
    Outputs.checkWidth(width, values.offset());
    boolean isOnlyRow = isInserted && values.rows().size() == 1;
    ExpressionBinder binder =
        new ExpressionBinder(context, scope, isOnlyRow ? Clause.SINGLE_ROW : Clause.VALUES);
    List<List<Operand>> rows = new ArrayList<>(values.rows().size());
    for (List<Expression> row : values.rows()) {
      if (row.size() != width) {
        throw Errors.at(
            row.getFirst().offset(),
            SqlState.SYNTAX_ERROR,
            "VALUES lists must all be the same length");
      }
      long readsBefore = reads();
      List<Operand> cells = new ArrayList<>(width);
      for (Expression cell : row) {
        cells.add(binder.bind(cell));
      }
      computedRows.set(
          rows.size(),
          reads() > readsBefore
              || (isOnlyRow && cells.stream().anyMatch(cell -> SetCalls.occurIn(cell.expr()))));
      rows.add(cells);
    }
    return rows;
  }

  private long reads() {
    return context.sharedValues.count() + context.subqueries + scope.outerUseCount();
  }

  Plan plan(List<List<Expr>> rows, List<String> names) {
    List<Plan> parts = new ArrayList<>();
    int start = 0;
    while (start < rows.size()) {
      int computed = computedRows.nextSetBit(start);
      if (computed == start) {
        SetCalls sets = new SetCalls(context);
        List<Expr> row = rows.get(start++);
        Plan expanded = sets.expand(Rows.single().plan(), row);
        parts.add(Projection.of(context, expanded, sets.read(row), names));
      } else {
        int end = computed < 0 ? rows.size() : computed;
        parts.add(constantRows(rows.subList(start, end), names));
        start = end;
      }
    }
    return SetOperations.concatenate(context, parts, names);
  }

  private Plan constantRows(List<List<Expr>> rows, List<String> names) {
    List<Column> output = new ArrayList<>();
    for (Expr cell : rows.getFirst()) {
      output.add(context.ids.newColumn(names.get(output.size()), cell.type()));
    }
    return new Plan.Values(List.copyOf(output), List.copyOf(rows));
  }
}
