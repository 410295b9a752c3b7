package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Dependents;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.SequenceCalls;
import io.sluice.sql.syntax.Alteration;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Constraint;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Binds the actions of one `ALTER TABLE` on columns and constraints, which share one rewrite.
final class TableActionBinder {
  private final Context context;
  private final TableDefinition table;
  private final TableRewrite rewrite;
  private final TableDraft draft;
  private final ColumnSpecs specs;
  private final ConstraintBinder constraints;
  private final IdentityBinder identities;
  private final Dependents dependents;

  /// What is dropped with columns and identities.
  private final Set<Definition> dropped = new LinkedHashSet<>();

  /// Those of new columns, which may name columns that are added after them.
  private final List<Constraint> columnConstraints = new ArrayList<>();

  TableActionBinder(Context context, TableDefinition table, int offset) {
    this.context = context;
    this.table = table;
    rewrite = new TableRewrite(context, table, offset);
    draft = rewrite.draft();
    specs = new ColumnSpecs(context);
    constraints = new ConstraintBinder(context, draft);
    identities = new IdentityBinder(context, draft);
    dependents = new Dependents(context.catalog.relations());
  }

  /// PostgreSQL's order, whatever the order in which the actions are written.
  private enum Pass {
    DROP,
    TYPE,
    ADD_COLUMN,
    NOT_NULL,
    ADD_OTHER,
    LAST
  }

  Statement bind(List<Alteration.Action> actions) {
    for (Pass pass : Pass.values()) {
      actions.stream().filter(action -> pass(action) == pass).forEach(this::apply);
      if (pass == Pass.ADD_COLUMN) {
        constraints.addAll(columnConstraints);
      }
    }
    List<CatalogEdit> edits = new ArrayList<>(dependents.dropWithCascade(dropped));
    edits.removeIf(
        edit -> edit instanceof CatalogEdit.Redefine(Definition before, _) && before.equals(table));
    return rewrite.finish("ALTER TABLE", edits);
  }

  private static Pass pass(Alteration.Action action) {
    return switch (action) {
      case Alteration.DropColumn _, Alteration.DropConstraint _, Alteration.DropIdentity _ ->
          Pass.DROP;
      case Alteration.SetDefault set -> set.value() == null ? Pass.DROP : Pass.ADD_OTHER;
      case Alteration.SetNotNull set -> set.notNull() ? Pass.NOT_NULL : Pass.DROP;
      case Alteration.SetType _ -> Pass.TYPE;
      case Alteration.AddColumn _ -> Pass.ADD_COLUMN;
      case Alteration.AddConstraint(Constraint.NotNull _) -> Pass.NOT_NULL;
      case Alteration.AddConstraint _, Alteration.AddIdentity _ -> Pass.ADD_OTHER;
      case Alteration.SetIdentity _, Alteration.ValidateConstraint _ -> Pass.LAST;
    };
  }

  private void apply(Alteration.Action action) {
    switch (action) {
      case Alteration.AddColumn add -> add(add.spec(), add.ifNotExists());
      case Alteration.DropColumn drop -> drop(drop);
      case Alteration.SetType set -> retype(set);
      case Alteration.SetDefault(Name name, var value) ->
          draft.change(
              draft.ordinal(name),
              column -> {
                if (column.identity() != null) {
                  throw IdentityBinder.isIdentity(
                      column, table, SqlState.SYNTAX_ERROR, name.offset());
                }
                return specs.withDefault(column, value);
              });
      case Alteration.SetNotNull(Name name, boolean notNull) when notNull ->
          constraints.requireValue(draft.ordinal(name), null);
      case Alteration.SetNotNull(Name name, _) ->
          constraints.allowNull(draft.ordinal(name), name.offset());
      case Alteration.AddConstraint(Constraint constraint) ->
          constraints.addAll(List.of(constraint));
      case Alteration.DropConstraint drop -> drop(drop);
      case Alteration.ValidateConstraint(Name name) -> constraints.requireExists(name);
      case Alteration.AddIdentity(Name name, var identity) ->
          identities.addToExisting(name, identity);
      case Alteration.SetIdentity set -> identities.alter(set);
      case Alteration.DropIdentity(Name name, boolean ifExists) -> {
        identities.drop(name, ifExists);
        releaseSequences(false);
      }
    }
  }

  private void add(Command.ColumnSpec spec, boolean ifNotExists) {
    Name name = spec.name();
    if (draft.table().columnNames().contains(name.text())) {
      SluiceException duplicate = AlterBinder.duplicateColumn(name, table);
      if (!ifNotExists) {
        throw duplicate;
      }
      RelationNames.skip(context.catalog, duplicate.report().message());
      return;
    }
    int ordinal = new TableElements(context, draft).add(spec);
    ColumnDefinition column = draft.column(ordinal);
    // The catalog does not have the column's own sequence yet.
    rewrite
        .values()
        .add(
            draft.sequencesOf(ordinal).stream()
                .findFirst()
                .map(
                    sequence ->
                        context.casts.convert(
                            new Operand(
                                new SequenceFunctions(context)
                                    .call(
                                        SequenceCalls.NEXTVAL, sequence, List.of(), name.offset()),
                                name.offset()),
                            column.type()))
                .orElseGet(() -> specs.defaultValue(column, name.offset())));
    columnConstraints.addAll(spec.constraints());
  }

  private void drop(Alteration.DropColumn drop) {
    Name name = drop.column();
    if (drop.ifExists() && !draft.table().columnNames().contains(name.text())) {
      RelationNames.skip(
          context.catalog,
          "column \"%s\" of relation \"%s\" does not exist".formatted(name.text(), table.name()));
      return;
    }
    int ordinal = draft.ordinal(name);
    draft.dropColumn(ordinal);
    rewrite.values().remove(ordinal);
    List<Definition> users = viewsUsing(name);
    if (!users.isEmpty() && !drop.cascade()) {
      throw DropBinder.stillNeeded("column \"" + name.text() + "\"", users.getFirst())
          .at(name.offset());
    }
    dropped.addAll(users);
    releaseSequences(drop.cascade());
  }

  private void drop(Alteration.DropConstraint drop) {
    boolean hadPrimaryKey = draft.table().primaryKey().isPresent();
    constraints.drop(drop.name(), drop.ifExists());
    if (!hadPrimaryKey || draft.table().primaryKey().isPresent()) {
      return;
    }
    List<Definition> users =
        dependents.of(table).stream()
            .filter(user -> !dropped.contains(user) && PrimaryKeys.isNeededBy(user, table, context))
            .toList();
    if (!users.isEmpty() && !drop.cascade()) {
      throw DropBinder.stillNeeded("constraint \"" + drop.name().text() + "\"", users.getFirst())
          .at(drop.name().offset());
    }
    dropped.addAll(users);
  }

  /// Drops the sequences that have just lost their columns.
  private void releaseSequences(boolean cascade) {
    List<SequenceDefinition> released =
        draft.droppedSequences().stream().filter(each -> !dropped.contains(each)).toList();
    TableDefinition without =
        Dependents.withoutUsesOf(
            released.stream().map(Definition::fullName).collect(Collectors.toSet()), draft.table());
    if (!cascade) {
      DropBinder.requireUnneeded(
          released,
          user -> user.equals(table) ? without.equals(draft.table()) : dropped.contains(user),
          dependents);
    }
    draft.change(_ -> without);
    dropped.addAll(released);
  }

  private void retype(Alteration.SetType set) {
    Name name = set.column();
    int ordinal = draft.ordinal(name);
    int oldOrdinal = table.columnNames().indexOf(name.text());
    ColumnDefinition column = draft.column(ordinal);
    SqlType type = TypeNames.resolve(set.type());
    if (!column.type().equals(table.columns().get(oldOrdinal).type())) {
      throw Errors.unsupported(name.offset(), "altering the type of a column twice");
    }
    Operand value =
        set.using() == null
            ? new Operand(rewrite.oldRows().columns().get(oldOrdinal).ref(), name.offset())
            : bindUsing(set.using());
    if (column.identity() != null) {
      identities.retype(ordinal, set.type());
    }
    try {
      rewrite
          .values()
          .set(ordinal, context.casts.assign(value, column.withType(type), Coercion.ASSIGNMENT));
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
    draft.change(ordinal, each -> specs.retyped(each, type, name.offset()));
    if (draft.table().indexes().stream().anyMatch(index -> index.ordinals().contains(ordinal))) {
      ConstraintBinder.requireIndexable(type, name.offset());
    }
    draft.table().checks().stream()
        .filter(check -> check.ordinals().contains(ordinal))
        .forEach(draft::doubt);
  }

  private Operand bindUsing(Expression using) {
    int subqueries = context.subqueries;
    Operand value =
        new ExpressionBinder(context, Scope.empty(context).with(rewrite.oldRows()), Clause.UPDATE)
            .bind(using);
    if (context.subqueries > subqueries) {
      throw Errors.unsupported(using.offset(), "a subquery in USING");
    }
    return value;
  }

  private List<Definition> viewsUsing(Name column) {
    return dependents.of(table).stream()
        .filter(
            user ->
                !(user instanceof SequenceDefinition)
                    && !dropped.contains(user)
                    && user.uses(table.fullName(), column.text()))
        .toList();
  }
}
