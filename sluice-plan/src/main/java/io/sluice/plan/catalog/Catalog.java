package io.sluice.plan.catalog;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.function.Computation;
import io.sluice.plan.function.FunctionId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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

  /// Temporary relations come first and then the system's, unless the path gives them a place.
  default List<String> lookupPath() {
    List<String> path = new ArrayList<>(searchPath());
    if (!path.contains(Schemas.SYSTEM)) {
      path.addFirst(Schemas.SYSTEM);
    }
    if (!path.contains(temporarySchema())) {
      path.addFirst(temporarySchema());
    }
    return path;
  }

  /// Those of a relation and its parts, or of a [schema][Part#ofSchema].
  default Map<Part, Long> oids(RelationName name) {
    return Map.of();
  }

  /// A value that depends only on the definitions and their oids, and so may be computed once.
  default <T> T remembered(Class<T> type, Supplier<T> compute) {
    return compute.get();
  }

  /// Gives the coordinator a function that the statement calls. It may use this catalog.
  default void supply(FunctionId function, Computation computation) {}

  /// Says that these columns of the statement are those of the table or view with that oid.
  default void noteRead(long oid, List<Column> columns) {}

  default long rowCount(TableDefinition table) {
    return 0;
  }

  default List<SettingState> settings() {
    return List.of();
  }

  /// Does what `SET` does, or `RESET` for a null value, and returns what `SHOW` then gives.
  default String configure(String name, @Nullable String value, boolean isLocal) {
    throw SluiceException.unsupported("changing a setting");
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

  /// That of a node of the statement, by its number there.
  default String nodeName(int node) {
    return nameOfMember(node);
  }

  /// A data node's lasting name, from its id.
  static String nameOfMember(int member) {
    return "dn" + (member + 1);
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

  /// What the session's last statement with `ON_ERROR` has left out.
  default List<RejectedRow> rejectedRows() {
    return List.of();
  }
}
