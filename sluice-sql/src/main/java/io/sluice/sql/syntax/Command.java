package io.sluice.sql.syntax;

import io.sluice.plan.Statement;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A whole statement as written.
public sealed interface Command {
  /// A query, or a statement that changes rows.
  record Run(Query query) implements Command {}

  /// A statement about the session, in which the binder has nothing to resolve.
  record Session(Statement statement) implements Command {}

  /// The name of a relation to create, with the words around it.
  record NewRelation(List<Name> name, boolean isTemporary, IfExists ifExists) {
    public int offset() {
      return name.getFirst().offset();
    }
  }

  enum IfExists {
    FAIL,
    SKIP,
    REPLACE
  }

  enum ObjectKind {
    TABLE,
    VIEW
  }

  record CreateTable(
      NewRelation table,
      List<TableElement> elements,
      TableDefinition.@Nullable OnCommit onCommit,
      @Nullable Placement placement)
      implements Command {}

  sealed interface TableElement {}

  record ColumnSpec(Name name, TypeName type, boolean notNull, @Nullable DefaultValue defaultValue)
      implements TableElement {}

  record Like(List<Name> source, boolean copiesDefaults) implements TableElement {}

  /// @param text the expression's own text
  record DefaultValue(Expression value, String text) {}

  /// `DISTRIBUTE BY`. Neither replicated nor hashed means round robin.
  record Placement(boolean isReplicated, List<Name> hashKeys) {}

  record CreateTableAs(
      NewRelation table,
      List<Name> columns,
      Query query,
      boolean withData,
      TableDefinition.@Nullable OnCommit onCommit,
      @Nullable Placement placement)
      implements Command {}

  /// @param text the query's own text
  record CreateView(NewRelation view, List<Name> columns, Query query, String text)
      implements Command {}

  record CreateFunction(Routine function, boolean replaces) implements Command {}

  record DropFunctions(List<Routine.Reference> functions, boolean ifExists, boolean cascade)
      implements Command {}

  record CreateSchema(Name name, boolean ifNotExists) implements Command {}

  record RenameSchema(Name name, Name newName) implements Command {}

  record DropSchemas(List<Name> names, boolean ifExists, boolean cascade) implements Command {}

  record Drop(ObjectKind kind, List<List<Name>> names, boolean ifExists, boolean cascade)
      implements Command {}

  record Truncate(List<List<Name>> tables) implements Command {}

  record Alter(ObjectKind kind, List<Name> name, boolean ifExists, Alteration alteration)
      implements Command {}

  record CopyFrom(List<Name> table, List<Name> columns, Expression.Text path, List<Option> options)
      implements Command {}

  record CopyTo(Query query, Expression.Text path, List<Option> options) implements Command {}

  /// A string or number among the values counts as a quoted name.
  record Option(Name name, List<Name> values) {}

  /// @param text the query's own text
  record Prepare(Name name, List<TypeName> parameterTypes, Query query, String text)
      implements Command {}

  record Execute(Name name, List<Expression> arguments) implements Command {}

  record Analyze(List<List<Name>> tables) implements Command {}

  /// @param offset where the explained statement starts
  record Explain(Command command, List<Option> options, int offset) implements Command {}
}
