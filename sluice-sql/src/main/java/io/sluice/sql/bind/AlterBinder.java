package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.syntax.Alteration;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// Binds `ALTER TABLE` and `ALTER VIEW`. A rename also redefines each view that reads the relation,
/// so that it goes on meaning the same.
final class AlterBinder {
  private final Context context;
  private final Catalog catalog;
  private final RelationNames names;

  AlterBinder(Context context) {
    this.context = context;
    catalog = context.catalog;
    names = new RelationNames(catalog);
  }

  Statement bind(Command.Alter alter) {
    String tag = "ALTER " + alter.kind();
    int offset = alter.name().getFirst().offset();
    Definition relation =
        names.findToChange(alter.name(), "relation", alter.ifExists()).orElse(null);
    if (relation == null) {
      return new Statement.Define(tag, List.of());
    }
    // As in PostgreSQL, ALTER TABLE renames views too.
    if (alter.kind() == Command.ObjectKind.VIEW) {
      RelationNames.requireKind(relation, "view", offset);
    }
    return switch (alter.alteration()) {
      case Alteration.Rename(Name name) -> new Statement.Define(tag, rename(relation, name));
      case Alteration.SetSchema(Name schema) ->
          new Statement.Define(tag, setSchema(relation, schema));
      case Alteration.RenameColumn(Name column, Name name) ->
          new Statement.Define(tag, renameColumn(relation, column, name));
      case Alteration.Distribute(Command.Placement placement) -> {
        RelationNames.requireKind(relation, "table", offset);
        yield distribute((TableDefinition) relation, placement);
      }
      case Alteration.Columns(List<Alteration.Action> actions) -> {
        if (relation instanceof ViewDefinition
            && actions.getFirst() instanceof Alteration.SetDefault) {
          throw Errors.unsupported(offset, "a default for a view's column");
        }
        RelationNames.requireKind(relation, "table", offset);
        yield new ColumnActionBinder(context, (TableDefinition) relation, offset).bind(actions);
      }
    };
  }

  /// Gives every relation the name that the function has for it.
  static List<CatalogEdit> moving(Catalog catalog, UnaryOperator<RelationName> newName) {
    return redefining(
        catalog,
        relation -> relation.withName(newName.apply(relation.fullName())),
        source -> source.at(newName.apply(source.current())));
  }

  static SluiceException duplicateColumn(Name column, Definition relation) {
    return Errors.at(
        column.offset(),
        SqlState.DUPLICATE_COLUMN,
        "column \"%s\" of relation \"%s\" already exists",
        column.text(),
        relation.name());
  }

  /// A new table, filled from the old one, takes its place.
  private Statement distribute(TableDefinition table, Command.Placement placement) {
    Distribution distribution =
        DefinitionBinder.distribution(
            placement,
            keys ->
                ColumnLists.ordinals(
                    keys, table.columnNames(), "relation \"" + table.name() + "\""));
    TableDefinition moved =
        new TableDefinition(
            catalog.newTableId(),
            table.schema(),
            table.name(),
            table.columns(),
            distribution,
            table.onCommit());
    Plan rows = new Relations(context).scan(table, table.name()).plan();
    return new Statement.Define(
        "ALTER TABLE",
        CatalogEdit.replace(table, moved),
        new Plan.Insert(rows, moved, rows.output(), false));
  }

  private List<CatalogEdit> rename(Definition relation, Name name) {
    return move(relation, new RelationName(relation.schema(), name.text()), name.offset());
  }

  private List<CatalogEdit> setSchema(Definition relation, Name schema) {
    RelationName name =
        names.place(List.of(schema, new Name(relation.name(), true, schema.offset())), false);
    if (relation.isTemporary() || Schemas.isTemporary(name.schema())) {
      throw Errors.unsupported(schema.offset(), "moving into or out of a temporary schema");
    }
    return name.equals(relation.fullName()) ? List.of() : move(relation, name, schema.offset());
  }

  private List<CatalogEdit> move(Definition relation, RelationName to, int offset) {
    if (catalog.relation(to).isPresent()) {
      throw RelationNames.taken(to.name(), offset);
    }
    return moving(catalog, name -> name.equals(relation.fullName()) ? to : name);
  }

  private List<CatalogEdit> renameColumn(Definition relation, Name column, Name name) {
    int ordinal =
        ColumnLists.ordinals(
                List.of(column), relation.columnNames(), "relation \"" + relation.name() + "\"")
            .getFirst();
    if (relation.columnNames().contains(name.text())) {
      throw duplicateColumn(name, relation);
    }
    List<ColumnDefinition> columns = new ArrayList<>(relation.columns());
    columns.set(ordinal, columns.get(ordinal).withName(name.text()));
    return redefining(
        catalog,
        each -> each.equals(relation) ? relation.withColumns(columns) : each,
        source ->
            source.current().equals(relation.fullName())
                ? source.withColumnRenamed(column.text(), name.text())
                : source);
  }

  private static List<CatalogEdit> redefining(
      Catalog catalog,
      UnaryOperator<Definition> change,
      UnaryOperator<ViewDefinition.Source> follow) {
    List<CatalogEdit> edits = new ArrayList<>();
    for (Definition before : catalog.relations()) {
      Definition after = change.apply(before).mapSources(follow);
      if (!after.equals(before)) {
        edits.add(new CatalogEdit.Redefine(before, after));
      }
    }
    return edits;
  }
}
