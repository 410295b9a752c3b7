package io.sluice.plan.catalog;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import java.util.List;

/// What `PREPARE` keeps.
public record PreparedQuery(String text, List<SqlType> parameterTypes) {
  public PreparedQuery {
    parameterTypes = List.copyOf(parameterTypes);
  }

  public static SluiceException missing(String name) {
    return new SluiceException(
        SqlState.INVALID_SQL_STATEMENT_NAME,
        "prepared statement \"%s\" does not exist".formatted(name));
  }
}
