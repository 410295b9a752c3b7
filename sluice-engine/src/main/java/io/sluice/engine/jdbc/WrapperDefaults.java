package io.sluice.engine.jdbc;

import io.sluice.data.error.SqlState;
import java.sql.SQLException;
import java.sql.Wrapper;

/// Unless they say otherwise, the driver's objects wrap nothing but themselves.
interface WrapperDefaults extends Wrapper {
  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw SqlExceptions.of(SqlState.WRONG_OBJECT_TYPE, "this is not a " + type.getName());
    }
    return type.cast(this);
  }

  @Override
  default boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
