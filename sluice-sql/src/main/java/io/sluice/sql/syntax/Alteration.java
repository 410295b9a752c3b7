package io.sluice.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What follows the name in `ALTER TABLE` or `ALTER VIEW`.
public sealed interface Alteration {
  record Rename(Name newName) implements Alteration {}

  record SetSchema(Name schema) implements Alteration {}

  record RenameColumn(Name column, Name newName) implements Alteration {}

  record Distribute(Command.Placement placement) implements Alteration {}

  record Columns(List<Action> actions) implements Alteration {}

  sealed interface Action {
    Name column();
  }

  record AddColumn(Command.ColumnSpec spec, boolean ifNotExists) implements Action {
    @Override
    public Name column() {
      return spec.name();
    }
  }

  record DropColumn(Name column, boolean ifExists, boolean cascade) implements Action {}

  record SetType(Name column, TypeName type, @Nullable Expression using) implements Action {}

  /// Without a value, it is `DROP DEFAULT`.
  record SetDefault(Name column, Command.@Nullable DefaultValue value) implements Action {}

  record SetNotNull(Name column, boolean notNull) implements Action {}
}
