package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeOid;
import io.sluice.engine.Description;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import io.sluice.sql.Script;
import io.sluice.sql.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that a client has had parsed.
final class Prepared {
  private final String sql;
  private final boolean isEmpty;
  private final boolean mayGiveRows;
  private final List<SqlType> declared;
  private @Nullable Description description;

  /// @param declared with `unknown` for the types that the client has left open
  Prepared(String sql, List<SqlType> declared) {
    List<Script.Piece> pieces = Script.split(sql);
    int count = pieces.size();
    if (count > 1) {
      throw new SluiceException(
          SqlState.SYNTAX_ERROR, "cannot insert multiple commands into a prepared statement");
    }
    this.sql = sql;
    this.declared = declared;
    isEmpty = count == 0;
    mayGiveRows = !isEmpty && !pieces.getFirst().text().regionMatches(true, 0, "copy", 0, 4);
    description = isEmpty ? new Description(declared, null) : null;
  }

  String sql() {
    return sql;
  }

  boolean isEmpty() {
    return isEmpty;
  }

  /// False for `COPY`, which starts to talk to the client as it runs.
  boolean mayGiveRows() {
    return mayGiveRows;
  }

  long heldBytes() {
    return 2L * sql.length() + 64L * declared.size() + 256;
  }

  Description describe(Session session) {
    if (description == null) {
      description = session.describe(sql, declared);
    }
    return description;
  }

  /// Binds the statement only if the client has left something open.
  List<SqlType> parameterTypes(Session session) {
    boolean isAllDeclared =
        description == null
            && !declared.contains(SqlType.UNKNOWN)
            && (sql.indexOf('$') < 0 || Sql.parameterCount(sql) <= declared.size());
    return isAllDeclared ? declared : describe(session).parameterTypes();
  }

  /// A client decodes rows by what it was told once, so a table must not change under it unseen.
  void requireAsDescribed(RowStream rows) {
    List<Result.Field> told = description == null ? null : description.fields();
    if (told != null && !oids(told).equals(oids(rows.fields()))) {
      throw new SluiceException(
          SqlState.FEATURE_NOT_SUPPORTED, "cached plan must not change result type");
    }
  }

  private static List<Integer> oids(List<Result.Field> fields) {
    return fields.stream().map(field -> TypeOid.oidOf(field.type())).toList();
  }
}
