package io.sluice.engine.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A query of the catalog, whose answer is a result set of [java.sql.DatabaseMetaData].
final class Listing {
  private final SluiceConnection connection;
  private final String selectFrom;
  private final StringJoiner conditions = new StringJoiner(" AND ").add("true");
  private final List<String> parameters = new ArrayList<>();

  /// @param columns a line for each, with its label and then its value. Without one it is NULL.
  Listing(SluiceConnection connection, String columns, String from) {
    this.connection = connection;
    selectFrom =
        columns
            .lines()
            .map(line -> line.split(" +", 2))
            .map(
                words ->
                    "%s AS \"%s\"".formatted(words.length == 1 ? "NULL::text" : words[1], words[0]))
            .collect(Collectors.joining(", ", "SELECT ", " FROM " + from));
  }

  Listing where(String condition) {
    conditions.add(condition);
    return this;
  }

  Listing inCatalog(@Nullable String catalog) {
    return named("current_database()", catalog);
  }

  /// Null narrows nothing.
  Listing named(String column, @Nullable String name) {
    return comparing(column + "::text = ?", name);
  }

  Listing like(String column, @Nullable String pattern) {
    return comparing(column + "::text LIKE ?", pattern);
  }

  ResultSet orderedBy(String order) throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement(
            "%s WHERE %s ORDER BY %s".formatted(selectFrom, conditions, order));
    statement.closeOnCompletion();
    for (int i = 0; i < parameters.size(); i++) {
      statement.setString(i + 1, parameters.get(i));
    }
    return statement.executeQuery();
  }

  private Listing comparing(String condition, @Nullable String parameter) {
    if (parameter != null) {
      conditions.add(condition);
      parameters.add(parameter);
    }
    return this;
  }
}
