package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Dependents;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Alteration;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/// Binds the actions of one `ALTER TABLE` on columns. Those that change or check stored values
/// share one rewrite: a new table, filled from the old one, takes its place.
final class ColumnActionBinder {
  /// A column as it will be.
  ///
  /// @param value computes it from a row of the old table
  /// @param oldOrdinal -1 for a new column
  private record Slot(ColumnDefinition column, Expr value, int oldOrdinal) {
    Slot with(ColumnDefinition other) {
      return new Slot(other, value, oldOrdinal);
    }
  }

  private final Context context;
  private final TableDefinition table;
  private final int offset;
  private final ColumnSpecs specs;
  private final Dependents dependents;
  private final Rows oldRows;
  private final List<Slot> slots = new ArrayList<>();
  private final Set<Definition> droppedViews = new LinkedHashSet<>();

  ColumnActionBinder(Context context, TableDefinition table, int offset) {
    this.context = context;
    this.table = table;
    this.offset = offset;
    specs = new ColumnSpecs(context);
    dependents = new Dependents(context.catalog.relations());
    oldRows = new Relations(context).scan(table, table.name());
    for (Column column : oldRows.columns()) {
      slots.add(new Slot(table.columns().get(slots.size()), column.ref(), slots.size()));
    }
  }

  Statement bind(List<Alteration.Action> actions) {
    List<Slot> before = List.copyOf(slots);
    actions.stream().sorted(Comparator.comparingInt(ColumnActionBinder::pass)).forEach(this::apply);
    List<ColumnDefinition> columns = slots.stream().map(Slot::column).toList();
    DefinitionBinder.checkWidth(columns, offset);
    List<CatalogEdit> edits = new ArrayList<>(dependents.dropWithCascade(droppedViews));
    if (slots.size() == before.size()
        && IntStream.range(0, slots.size()).allMatch(i -> keepsRows(before.get(i), slots.get(i)))) {
      edits.add(new CatalogEdit.Redefine(table, table.withColumns(columns)));
      return new Statement.Define("ALTER TABLE", edits);
    }
    List<Integer> oldOrdinals = slots.stream().map(Slot::oldOrdinal).toList();
    TableDefinition rewritten =
        new TableDefinition(
            context.catalog.newTableId(),
            table.schema(),
            table.name(),
            columns,
            table.distribution().mapOrdinals(oldOrdinals::indexOf),
            table.onCommit());
    edits.addAll(CatalogEdit.replace(table, rewritten));
    Plan rows =
        Projection.of(
            context,
            oldRows.plan(),
            slots.stream().map(Slot::value).toList(),
            rewritten.columnNames());
    return new Statement.Define(
        "ALTER TABLE", edits, new Plan.Insert(rows, rewritten, rows.output(), false));
  }

  /// PostgreSQL's order, whatever the order in which the actions are written.
  private static int pass(Alteration.Action action) {
    return switch (action) {
      case Alteration.DropColumn _ -> 0;
      case Alteration.SetDefault set -> set.value() == null ? 0 : 3;
      case Alteration.SetNotNull set -> set.notNull() ? 3 : 0;
      case Alteration.SetType _ -> 1;
      case Alteration.AddColumn _ -> 2;
    };
  }

  private static boolean keepsRows(Slot before, Slot after) {
    return after.value().equals(before.value())
        && (before.column().notNull() || !after.column().notNull());
  }

  private void apply(Alteration.Action action) {
    switch (action) {
      case Alteration.AddColumn add -> add(add);
      case Alteration.DropColumn drop -> drop(drop);
      case Alteration.SetType set -> change(set.column(), slot -> retype(slot, set));
      case Alteration.SetDefault(Name name, var value) ->
          change(name, slot -> slot.with(specs.withDefault(slot.column(), value)));
      case Alteration.SetNotNull(Name name, boolean notNull) ->
          change(name, slot -> slot.with(slot.column().withNotNull(notNull)));
    }
  }

  private void add(Alteration.AddColumn add) {
    if (!columnNames().contains(add.column().text())) {
      ColumnDefinition column = specs.bind(add.spec());
      slots.add(new Slot(column, specs.defaultValue(column, add.column().offset()), -1));
    } else if (add.ifNotExists()) {
      RelationNames.skip(
          context.catalog, AlterBinder.duplicateColumn(add.column(), table).report().message());
    } else {
      throw AlterBinder.duplicateColumn(add.column(), table);
    }
  }

  private void drop(Alteration.DropColumn drop) {
    Name name = drop.column();
    if (drop.ifExists() && !columnNames().contains(name.text())) {
      RelationNames.skip(
          context.catalog,
          "column \"%s\" of relation \"%s\" does not exist".formatted(name.text(), table.name()));
      return;
    }
    slots.remove(indexOf(name));
    List<Definition> users = viewsUsing(name);
    if (!users.isEmpty() && !drop.cascade()) {
      throw DropBinder.stillNeeded("column \"" + name.text() + "\"", users.getFirst())
          .at(name.offset());
    }
    droppedViews.addAll(users);
  }

  private Slot retype(Slot slot, Alteration.SetType set) {
    Name name = set.column();
    SqlType type = TypeNames.resolve(set.type());
    if (!slot.column().type().equals(table.columns().get(slot.oldOrdinal()).type())) {
      throw Errors.unsupported(name.offset(), "altering the type of a column twice");
    }
    Operand value =
        set.using() == null
            ? new Operand(oldRows.columns().get(slot.oldOrdinal()).ref(), name.offset())
            : bindUsing(set.using());
    Expr converted;
    try {
      converted = context.casts.assign(value, slot.column().withType(type), Coercion.ASSIGNMENT);
    } catch (SluiceException error) {
      throw error.state() == SqlState.DATATYPE_MISMATCH
          ? error.hint("Say how to convert it, as in USING %s::%s.".formatted(name.text(), type))
          : error;
    }
    List<Definition> users = viewsUsing(name);
    if (!users.isEmpty()) {
      throw Errors.at(
          name.offset(),
          SqlState.FEATURE_NOT_SUPPORTED,
          "cannot alter the type of column \"%s\", which %s \"%s\" uses",
          name.text(),
          users.getFirst().kind(),
          users.getFirst().name());
    }
    return new Slot(
        specs.retyped(slot.column(), type, name.offset()), converted, slot.oldOrdinal());
  }

  private Operand bindUsing(Expression using) {
    int subqueries = context.subqueries;
    Operand value =
        new ExpressionBinder(context, Scope.empty(context).with(oldRows), Clause.UPDATE)
            .bind(using);
    if (context.subqueries > subqueries) {
      throw Errors.unsupported(using.offset(), "a subquery in USING");
    }
    return value;
  }

  private List<Definition> viewsUsing(Name column) {
    return dependents.of(table).stream()
        .filter(view -> !droppedViews.contains(view) && view.uses(table.fullName(), column.text()))
        .toList();
  }

  private void change(Name column, UnaryOperator<Slot> change) {
    int index = indexOf(column);
    slots.set(index, change.apply(slots.get(index)));
  }

  private int indexOf(Name column) {
    return ColumnLists.ordinals(List.of(column), columnNames(), "relation \"" + table.name() + "\"")
        .getFirst();
  }

  private List<String> columnNames() {
    return slots.stream().map(slot -> slot.column().name()).toList();
  }
}
