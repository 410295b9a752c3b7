package io.sluice.plan.catalog;

import io.sluice.data.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The full name of a table, view or function.
///
/// @param parameters the types that tell a function from others of its name; null for the rest
public record RelationName(String schema, String name, @Nullable List<SqlType> parameters)
    implements Securable {
  public RelationName(String schema, String name) {
    this(schema, name, null);
  }

  public boolean isFunction() {
    return parameters != null;
  }

  public RelationName inSchema(String other) {
    return new RelationName(other, name, parameters);
  }
}
