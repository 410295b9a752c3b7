package io.sluice.plan.function;

import io.sluice.data.type.TypeKind;
import java.util.List;

/// One overload of a function or an operator. An operator is named by its symbol.
public record FunctionId(String name, List<TypeKind> parameters) {
  public FunctionId {
    parameters = List.copyOf(parameters);
  }
}
