package io.sluice.sql.syntax;

import io.sluice.plan.Statement;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A whole statement as written.
public sealed interface Command {
  /// A query, or a statement that changes rows.
  record Run(Query query) implements Command {}

  /// A statement about the session, in which the binder has nothing to resolve.
  record Session(Statement statement) implements Command {}

  record OfAccess(AccessCommand command) implements Command {}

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
    VIEW,
    SEQUENCE,
    INDEX
  }

  record CreateTable(
      NewRelation table,
      List<TableElement> elements,
      TableDefinition.@Nullable OnCommit onCommit,
      @Nullable Placement placement)
      implements Command {}

  sealed interface TableElement permits ColumnSpec, Like, Constraint {}

  /// @param isNullable whether it says `NULL`
  record ColumnSpec(
      Name name,
      TypeName type,
      boolean isNullable,
      @Nullable DefaultValue defaultValue,
      @Nullable Identity identity,
      List<Constraint> constraints)
      implements TableElement {}

  record Identity(ColumnDefinition.Identity kind, List<SequenceOption> options, int offset) {}

  record Like(List<Name> source, Set<Part> included) implements TableElement {}

  /// Those things that `LIKE` can include which Sluice's tables have.
  enum Part {
    CONSTRAINTS,
    DEFAULTS,
    IDENTITY,
    INDEXES
  }

  record CreateIndex(
      @Nullable Name name,
      boolean ifNotExists,
      List<Name> table,
      @Nullable Name method,
      List<IndexColumn> columns,
      List<Name> included,
      boolean isUnique,
      boolean nullsAreDistinct)
      implements Command {}

  record IndexColumn(Name name, boolean isDescending) {}

  record CreateSequence(NewRelation sequence, List<SequenceOption> options) implements Command {}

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

  /// Without a name, it has its owner's.
  record CreateSchema(@Nullable Name name, @Nullable Name owner, boolean ifNotExists)
      implements Command {}

  record RenameSchema(Name name, Name newName) implements Command {}

  record DropSchemas(List<Name> names, boolean ifExists, boolean cascade) implements Command {}

  record Drop(ObjectKind kind, List<List<Name>> names, boolean ifExists, boolean cascade)
      implements Command {}

  record Truncate(List<List<Name>> tables, boolean restartsIdentity) implements Command {}

  record Alter(ObjectKind kind, List<Name> name, boolean ifExists, Alteration alteration)
      implements Command {}

  /// Here and below, no path stands for the client.
  record CopyFrom(
      List<Name> table, List<Name> columns, Expression.@Nullable Text path, List<Option> options)
      implements Command {}

  record CopyTo(Query query, Expression.@Nullable Text path, List<Option> options)
      implements Command {}

  /// A string or number among the values counts as a quoted name.
  record Option(Name name, List<Name> values) {}

  /// @param text the query's own text
  record Prepare(Name name, List<TypeName> parameterTypes, Query query, String text)
      implements Command {}

  record Execute(Name name, List<Expression> arguments) implements Command {}

  record Analyze(List<List<Name>> tables) implements Command {}

  record Vacuum(List<Option> options, List<List<Name>> tables) implements Command {}

  /// @param offset where the explained statement starts
  record Explain(Command command, List<Option> options, int offset) implements Command {}
}
