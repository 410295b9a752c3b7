package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.syntax.Alteration;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/// Binds `ALTER` of a table, view, sequence or index. A rename also redefines each view that reads
/// the relation, so that it goes on meaning the same.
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
    TableDefinition indexed = names.findByIndex(alter.name()).orElse(null);
    if (indexed != null
        && alter.alteration() instanceof Alteration.Rename(Name name)
        && (alter.kind() == Command.ObjectKind.INDEX || alter.kind() == Command.ObjectKind.TABLE)) {
      Permissions.of(catalog)
          .requireOwner(indexed.fullName(), "index " + alter.name().getLast().text(), offset);
      Permissions.of(catalog).requireOnSchema(indexed.schema(), Privilege.CREATE, offset);
      TableRewrite rewrite = new TableRewrite(context, indexed, offset);
      new ConstraintBinder(context, rewrite.draft())
          .renameIndex(alter.name().getLast().text(), name);
      return rewrite.finish(tag);
    }
    Definition relation =
        names.findToChange(alter.name(), "relation", alter.ifExists()).orElse(null);
    if (relation == null) {
      return new Statement.Define(tag, List.of());
    }
    Permissions.of(catalog).requireOwner(relation, offset);
    // As in PostgreSQL, ALTER TABLE and ALTER INDEX rename any relation.
    if (alter.kind() == Command.ObjectKind.VIEW || alter.kind() == Command.ObjectKind.SEQUENCE) {
      RelationNames.requireKind(relation, alter.kind().name(), offset);
    }
    return switch (alter.alteration()) {
      case Alteration.Rename(Name name) -> new Statement.Define(tag, rename(relation, name));
      case Alteration.SetOwner(Name owner) ->
          new Statement.Define(tag, new OwnerBinder(catalog).setOwner(relation, owner));
      case Alteration.SetSchema(Name schema) ->
          new Statement.Define(tag, setSchema(relation, schema));
      case Alteration.RenameColumn(Name column, Name name) ->
          new Statement.Define(tag, renameColumn(relation, column, name));
      case Alteration.Sequence(var options) ->
          new SequenceBinder(context).alter((SequenceDefinition) relation, options, offset);
      case Alteration.RenameConstraint(Name constraint, Name name) -> {
        RelationNames.requireKind(relation, "table", offset);
        TableRewrite rewrite = new TableRewrite(context, (TableDefinition) relation, offset);
        new ConstraintBinder(context, rewrite.draft()).rename(constraint, name);
        yield rewrite.finish(tag);
      }
      case Alteration.Distribute(Command.Placement placement) -> {
        RelationNames.requireKind(relation, "table", offset);
        yield distribute((TableDefinition) relation, placement, offset);
      }
      case Alteration.Actions(List<Alteration.Action> actions) -> {
        if (relation instanceof ViewDefinition
            && actions.getFirst() instanceof Alteration.SetDefault) {
          throw Errors.unsupported(offset, "a default for a view's column");
        }
        RelationNames.requireKind(relation, "table", offset);
        yield new TableActionBinder(context, (TableDefinition) relation, offset).bind(actions);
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

  private Statement distribute(TableDefinition table, Command.Placement placement, int offset) {
    Distribution distribution =
        DefinitionBinder.distribution(
            placement,
            keys ->
                ColumnLists.ordinals(
                    keys, table.columnNames(), "relation \"" + table.name() + "\""));
    TableRewrite rewrite = new TableRewrite(context, table, offset);
    rewrite.distribute(distribution);
    return rewrite.finish("ALTER TABLE");
  }

  private List<CatalogEdit> rename(Definition relation, Name name) {
    RelationName to = new RelationName(relation.schema(), name.text());
    Permissions.of(catalog).requireOnSchema(to.schema(), Privilege.CREATE, name.offset());
    names.requireFree(to, name.offset());
    return moving(catalog, each -> each.equals(relation.fullName()) ? to : each);
  }

  private List<CatalogEdit> setSchema(Definition relation, Name schema) {
    RelationName name =
        names.place(List.of(schema, new Name(relation.name(), true, schema.offset())), false);
    if (relation.isTemporary() || Schemas.isTemporary(name.schema())) {
      throw Errors.unsupported(schema.offset(), "moving into or out of a temporary schema");
    }
    if (relation instanceof SequenceDefinition sequence && sequence.owner() != null) {
      throw Errors.at(
          schema.offset(),
          SqlState.FEATURE_NOT_SUPPORTED,
          "cannot move an owned sequence into another schema");
    }
    if (name.equals(relation.fullName())) {
      return List.of();
    }
    Set<RelationName> moved = new LinkedHashSet<>(List.of(relation.fullName()));
    names.sequencesOf(relation).forEach(sequence -> moved.add(sequence.fullName()));
    if (relation instanceof TableDefinition table) {
      table.indexes().forEach(index -> moved.add(new RelationName(table.schema(), index.name())));
    }
    moved.forEach(each -> names.requireFree(each.inSchema(name.schema()), schema.offset()));
    return moving(catalog, each -> moved.contains(each) ? each.inSchema(name.schema()) : each);
  }

  private List<CatalogEdit> renameColumn(Definition relation, Name column, Name name) {
    if (relation instanceof SequenceDefinition) {
      RelationNames.requireKind(relation, "table", column.offset());
    }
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
