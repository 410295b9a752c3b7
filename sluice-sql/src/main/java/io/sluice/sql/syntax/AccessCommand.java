package io.sluice.sql.syntax;

import java.util.List;

/// A statement about roles, owners or grants. The name of a role may be `PUBLIC`, or a word such as
/// `CURRENT_USER`.
public sealed interface AccessCommand {
  /// @param options one that is switched off has no values
  record CreateRole(Name name, boolean isUser, List<Command.Option> options)
      implements AccessCommand {}

  record AlterRole(Name name, List<Command.Option> options) implements AccessCommand {}

  record RenameRole(Name name, Name newName) implements AccessCommand {}

  record DropRoles(List<Name> names, boolean ifExists) implements AccessCommand {}

  /// @param grants here and below, false for `REVOKE`
  record Membership(boolean grants, List<Name> groups, List<Name> members)
      implements AccessCommand {}

  /// @param privileges none stands for all
  record Grant(
      boolean grants,
      List<Name> privileges,
      Target target,
      List<List<Name>> objects,
      List<Name> grantees)
      implements AccessCommand {}

  enum Target {
    TABLE,
    SEQUENCE,
    SCHEMA,
    ALL_TABLES,
    ALL_SEQUENCES;

    public boolean namesSchemas() {
      return this != TABLE && this != SEQUENCE;
    }
  }

  record SetSchemaOwner(Name schema, Name owner) implements AccessCommand {}

  record ReassignOwned(List<Name> owners, Name newOwner) implements AccessCommand {}

  record DropOwned(List<Name> owners, boolean cascade) implements AccessCommand {}
}
