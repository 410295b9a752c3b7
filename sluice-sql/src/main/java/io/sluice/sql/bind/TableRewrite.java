package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.RowChecks;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Carries out the changes that one statement makes to a table. If its rows must change, be indexed
/// or be checked, a new table is filled from the old one and takes its place. A concurrent writer,
/// who did not know the new rules, then finds its table gone.
final class TableRewrite {
  private final Context context;
  private final TableDefinition table;
  private final TableDraft draft;
  private final Rows oldRows;

  /// For each column of the draft, its value from a row of the old table.
  private final List<Expr> values = new ArrayList<>();

  private boolean isRedistributed;

  TableRewrite(Context context, TableDefinition table, int offset) {
    this.context = context;
    this.table = table;
    draft = new TableDraft(context, table, offset);
    oldRows = new Relations(context).scan(table, table.name());
    oldRows.columns().forEach(column -> values.add(column.ref()));
  }

  TableDraft draft() {
    return draft;
  }

  Rows oldRows() {
    return oldRows;
  }

  /// Whoever adds or drops a column of the draft does the same here.
  List<Expr> values() {
    return values;
  }

  void distribute(Distribution distribution) {
    draft.change(each -> each.withDistribution(distribution));
    isRedistributed = true;
  }

  Statement finish(String tag) {
    return finish(tag, List.of());
  }

  /// @param first edits of other relations
  Statement finish(String tag, List<CatalogEdit> first) {
    DefinitionBinder.checkWidth(draft.table().columns(), draft.offset());
    List<CatalogEdit> edits = new ArrayList<>(first);
    edits.addAll(draft.sequenceEdits());
    if (keepsRows()) {
      edits.add(new CatalogEdit.Redefine(table, draft.table()));
      return new Statement.Define(tag, edits);
    }
    TableDefinition rewritten = draft.table().emptied(context.catalog.newTableId());
    edits.addAll(CatalogEdit.replace(table, rewritten));
    Plan rows = Projection.of(context, oldRows.plan(), values, rewritten.columnNames());
    RowChecks checks =
        new CheckBinder(context)
            .rules(
                rewritten,
                draft.unprovenChecks(),
                "check constraint \"%2$s\" of relation \"%1$s\" is violated by some row",
                draft.offset());
    return new Statement.Define(
        tag, edits, new Plan.Insert(rows, rewritten, rows.output(), false, checks));
  }

  private boolean keepsRows() {
    return !isRedistributed
        && values.equals(oldRows.columns().stream().map(Column::ref).toList())
        && draft.unprovenChecks().isEmpty()
        && IntStream.range(0, values.size())
            .allMatch(i -> table.columns().get(i).notNull() || !draft.column(i).notNull())
        && draft.table().indexes().stream()
            .allMatch(index -> table.indexes().stream().anyMatch(old -> implies(old, index)));
  }

  /// Whether what is stored for the first index is all that the second needs.
  private static boolean implies(Index old, Index index) {
    return old.ordinals().equals(index.ordinals())
        && old.isUnique() == index.isUnique()
        && old.nullsAreDistinct() == index.nullsAreDistinct();
  }
}
