package io.sluice.sql.type;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.function.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The one type that a call's `ELEMENT` arguments and the elements of its `ARRAY` arguments take.
final class Polymorphism {
  private Polymorphism() {}

  static boolean isConsistent(Signature signature, List<Operand> arguments) {
    return !isPolymorphic(signature) || common(signature, arguments).isPresent();
  }

  /// It has modifiers only if all the arguments have them.
  static SqlType elementType(Signature signature, List<Operand> arguments) {
    if (!isPolymorphic(signature)) {
      return SqlType.UNKNOWN;
    }
    SqlType common = common(signature, arguments).orElseThrow();
    return CommonType.sharedOr(
        common.kind() == TypeKind.UNKNOWN ? SqlType.TEXT : common,
        elements(signature, arguments),
        Operand::type);
  }

  private static boolean isPolymorphic(Signature signature) {
    List<TypeKind> parameters = signature.id().parameters();
    return parameters.contains(TypeKind.ARRAY) || parameters.contains(TypeKind.ELEMENT);
  }

  private static Optional<SqlType> common(Signature signature, List<Operand> arguments) {
    return CommonType.find(Operand.types(elements(signature, arguments)));
  }

  /// The polymorphic arguments, with an element standing in for each array.
  private static List<Operand> elements(Signature signature, List<Operand> arguments) {
    List<Operand> elements = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Operand argument = arguments.get(i);
      SqlType element = argument.type().element();
      switch (Overloads.parameter(signature, i)) {
        case ELEMENT -> elements.add(argument);
        case ARRAY ->
            elements.add(
                element == null ? argument : argument.with(new Expr.Literal(element, null)));
        default -> {}
      }
    }
    return elements;
  }
}
