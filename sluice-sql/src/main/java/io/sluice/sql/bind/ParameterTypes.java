package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Learns the types of parameters from where they stand. Each is a NULL meanwhile, and an
/// undeclared one takes the type of its first coercion.
final class ParameterTypes {
  private final Map<Integer, SqlType> types = new HashMap<>();
  private final Set<Integer> textUnlessTyped = new HashSet<>();
  private final IdentityHashMap<Expr, Integer> untypedUses = new IdentityHashMap<>();
  private int count;

  ParameterTypes(List<SqlType> declared) {
    declared.forEach(type -> types.put(++count, TypeNames.bare(type)));
    types.values().removeIf(SqlType.UNKNOWN::equals);
  }

  Expr use(int number) {
    count = Math.max(count, number);
    Expr value = new Expr.Literal(types.getOrDefault(number, SqlType.UNKNOWN), null);
    untypedUses.put(value, number);
    return value;
  }

  void noteTyped(Expr unknown, SqlType type) {
    Integer number = untypedUses.get(unknown);
    if (number != null && type.kind() == TypeKind.UNKNOWN) {
      textUnlessTyped.add(number);
    } else if (number != null) {
      types.putIfAbsent(number, TypeNames.bare(type));
    }
  }

  List<SqlType> all(int offset) {
    List<SqlType> all = new ArrayList<>();
    for (int number = 1; number <= count; number++) {
      if (!types.containsKey(number) && !textUnlessTyped.contains(number)) {
        throw Errors.at(
            offset,
            SqlState.INDETERMINATE_DATATYPE,
            "could not determine data type of parameter $%s",
            number);
      }
      all.add(types.getOrDefault(number, SqlType.TEXT));
    }
    return List.copyOf(all);
  }
}
