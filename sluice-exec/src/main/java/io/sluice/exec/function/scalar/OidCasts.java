package io.sluice.exec.function.scalar;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.ObjectName;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.exec.function.kernel.Kernel;

/// Casts between integers and the types that hold an oid. The binder makes those that need a name.
final class OidCasts {
  private OidCasts() {}

  static Kernel kernel(SqlType from, SqlType to) {
    if (to.kind().isObjectName()) {
      throw SluiceException.unsupported("a cast to " + to + "[]");
    }
    boolean isSigned = to.kind() == TypeKind.INTEGER;
    return Kernel.toLane(
        (in, row) -> {
          long oid =
              from.kind().isObjectName()
                  ? ObjectName.oidAt(in.text(0).bytes(), in.text(0).start(row))
                  : in.getLong(0, row);
          if (from.kind() == TypeKind.BIGINT && (oid < 0 || oid > ObjectName.MAX_OID)) {
            throw new SluiceException(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "OID out of range");
          }
          return isSigned ? (int) oid : oid & ObjectName.MAX_OID;
        });
  }
}
