package io.sluice.sql.syntax;

import io.sluice.plan.catalog.ColumnDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What follows the name in `ALTER TABLE`, `VIEW`, `SEQUENCE` or `INDEX`.
public sealed interface Alteration {
  record Rename(Name newName) implements Alteration {}

  record SetOwner(Name owner) implements Alteration {}

  record SetSchema(Name schema) implements Alteration {}

  record RenameColumn(Name column, Name newName) implements Alteration {}

  record Distribute(Command.Placement placement) implements Alteration {}

  record RenameConstraint(Name constraint, Name newName) implements Alteration {}

  record Sequence(List<SequenceOption> options) implements Alteration {}

  record Actions(List<Action> actions) implements Alteration {}

  sealed interface Action {}

  record AddColumn(Command.ColumnSpec spec, boolean ifNotExists) implements Action {}

  record DropColumn(Name column, boolean ifExists, boolean cascade) implements Action {}

  record SetType(Name column, TypeName type, @Nullable Expression using) implements Action {}

  /// Without a value, it is `DROP DEFAULT`.
  record SetDefault(Name column, Command.@Nullable DefaultValue value) implements Action {}

  record SetNotNull(Name column, boolean notNull) implements Action {}

  record AddIdentity(Name column, Command.Identity identity) implements Action {}

  record SetIdentity(
      Name column, ColumnDefinition.@Nullable Identity kind, List<SequenceOption> options)
      implements Action {}

  record DropIdentity(Name column, boolean ifExists) implements Action {}

  record AddConstraint(Constraint constraint) implements Action {}

  record DropConstraint(Name name, boolean ifExists, boolean cascade) implements Action {}

  record ValidateConstraint(Name name) implements Action {}
}
