package io.sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Declares the aggregate functions, with PostgreSQL's result types.
public final class Aggregates {
  /// The result is the first fold's value, divided by the second's if there is one.
  private record Declaration(UnaryOperator<SqlType> resultType, List<Fold> folds) {}

  private static final Map<FunctionId, Declaration> DECLARATIONS = new LinkedHashMap<>();

  static {
    List<TypeKind> addable =
        List.of(
            TypeKind.SMALLINT,
            TypeKind.INTEGER,
            TypeKind.BIGINT,
            TypeKind.NUMERIC,
            TypeKind.REAL,
            TypeKind.DOUBLE,
            TypeKind.INTERVAL);
    List<TypeKind> ordered =
        Arrays.stream(TypeKind.values())
            .filter(
                kind ->
                    kind != TypeKind.UNKNOWN
                        && kind != TypeKind.VARCHAR
                        && kind != TypeKind.ELEMENT
                        && kind != TypeKind.JSON)
            .toList();
    DECLARATIONS.put(
        new FunctionId("count", List.of()),
        new Declaration(_ -> SqlType.BIGINT, List.of(Fold.COUNT)));
    declare("count", List.of(TypeKind.UNKNOWN), _ -> SqlType.BIGINT, Fold.COUNT);
    declare("sum", addable, Aggregates::sumType, Fold.SUM);
    declare("avg", addable, Aggregates::averageType, Fold.SUM, Fold.COUNT);
    declare("min", ordered, type -> type, Fold.MIN);
    declare("max", ordered, type -> type, Fold.MAX);
    declare("bool_and", List.of(TypeKind.BOOLEAN), type -> type, Fold.MIN);
    declare("every", List.of(TypeKind.BOOLEAN), type -> type, Fold.MIN);
    declare("bool_or", List.of(TypeKind.BOOLEAN), type -> type, Fold.MAX);
  }

  private Aggregates() {}

  public static List<Signature> signatures() {
    return DECLARATIONS.keySet().stream().map(Aggregates::signature).toList();
  }

  /// The columns in which a partial state moves between operators and nodes.
  public static List<SqlType> stateTypes(FunctionId aggregate, List<SqlType> argumentTypes) {
    return folds(aggregate).stream()
        .flatMap(fold -> fold.stateTypes(argumentType(argumentTypes)).stream())
        .toList();
  }

  static List<Fold> folds(FunctionId aggregate) {
    return declaration(aggregate).folds();
  }

  static SqlType argumentType(List<SqlType> argumentTypes) {
    return argumentTypes.isEmpty() ? SqlType.UNKNOWN : argumentTypes.getFirst();
  }

  private static Declaration declaration(FunctionId aggregate) {
    return requireNonNull(DECLARATIONS.get(aggregate), aggregate::toString);
  }

  private static Signature signature(FunctionId id) {
    return new Signature(
        id,
        FunctionKind.AGGREGATE,
        false,
        Volatility.IMMUTABLE,
        arguments ->
            declaration(id)
                .resultType()
                .apply(argumentType(arguments.stream().map(Expr::type).toList())));
  }

  private static void declare(
      String name, List<TypeKind> parameters, UnaryOperator<SqlType> resultType, Fold... folds) {
    for (TypeKind parameter : parameters) {
      DECLARATIONS.put(
          new FunctionId(name, List.of(parameter)), new Declaration(resultType, List.of(folds)));
    }
  }

  private static SqlType sumType(SqlType argument) {
    return switch (argument.kind()) {
      case SMALLINT, INTEGER -> SqlType.BIGINT;
      case REAL -> SqlType.REAL;
      default -> Fold.SUM.stateTypes(argument).getFirst();
    };
  }

  private static SqlType averageType(SqlType argument) {
    return SqlType.of(Fold.SUM.stateTypes(argument).getFirst().kind());
  }
}
