package io.sluice.plan.catalog;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// What one statement's names can mean: the objects of a snapshot, and those of its session. The
/// defaults describe a new session on a database without schemas of its own.
public interface Catalog {
  String DATABASE = "sluice";

  /// The user whom every database has, and who may do everything.
  String ADMINISTRATOR = "sluice";

  static SluiceException transactionIsAborted() {
    return new SluiceException(
        SqlState.IN_FAILED_SQL_TRANSACTION,
        "current transaction is aborted, commands ignored until end of transaction block");
  }

  Optional<Definition> relation(RelationName name);

  /// Every table, view, sequence and SQL function, with the temporary ones of all sessions.
  Collection<Definition> relations();

  /// The tables of that schema with an index or a constraint of that name.
  default List<TableDefinition> tablesWithPart(RelationName name) {
    return relations().stream()
        .filter(TableDefinition.class::isInstance)
        .map(TableDefinition.class::cast)
        .filter(
            table ->
                table.schema().equals(name.schema()) && table.partNames().contains(name.name()))
        .toList();
  }

  long newTableId();

  /// The user functions of that name, in SQL and in Java, in all schemas.
  default List<FunctionDefinition> functions(String name) {
    return List.of();
  }

  default List<FunctionDefinition> javaFunctions() {
    return List.of();
  }

  /// All but the temporary ones.
  default Collection<String> schemas() {
    return Schemas.INITIAL;
  }

  /// The schemas of the session's path that exist, in order.
  default List<String> searchPath() {
    return List.of(Schemas.PUBLIC);
  }

  default String temporarySchema() {
    return Schemas.temporary(0);
  }

  /// A setting as `SHOW` prints it. The name may be in any letter case.
  default Optional<String> setting(String name) {
    return Optional.empty();
  }

  default Optional<PreparedQuery> prepared(String name) {
    return Optional.empty();
  }

  /// One for each data node, in order.
  default List<NodeShare> shares(TableDefinition table) {
    return List.of(new NodeShare(0, 0));
  }

  /// How far the sequence has come by now, whatever the snapshot.
  default SequenceDefinition.Position position(SequenceDefinition sequence) {
    return new SequenceDefinition.Position(sequence.counter().first(), false);
  }

  /// Says that the statement calls a function of sequences, and what it means by these names.
  default void useSequences(Map<String, SequenceDefinition> named) {}

  /// Passes a remark on to the client.
  default void notice(String message) {}

  /// Whether an error has aborted the session's transaction, so that it can only be rolled back.
  default boolean isAborted() {
    return false;
  }

  /// Passes a warning on to the client.
  default void warn(String message) {}

  /// Says that the statement writes a table that its role may not read, so errors must show no
  /// keys.
  default void hideKeys() {}

  default Access access() {
    return Access.INITIAL;
  }

  /// The id of the session's role.
  default long userId() {
    return Role.ADMINISTRATOR_ID;
  }

  /// Those of the session's role.
  default Rights rights() {
    return userId() == Role.ADMINISTRATOR_ID ? Rights.UNLIMITED : access().rightsOf(userId());
  }

  /// What a role keeps of a password.
  default String verifier(String password) {
    throw SluiceException.unsupported("a password");
  }

  default String user() {
    return ADMINISTRATOR;
  }

  default String database() {
    return DATABASE;
  }

  /// What `pg_backend_pid` gives.
  default int sessionId() {
    return 0;
  }

  /// As the session's role may see it.
  default Activity activity() {
    throw SluiceException.unsupported("monitoring");
  }
}
