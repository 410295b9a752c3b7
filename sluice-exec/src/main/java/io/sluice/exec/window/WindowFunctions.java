package io.sluice.exec.window;

import static io.sluice.data.type.TypeKind.ARRAY;
import static io.sluice.data.type.TypeKind.ELEMENT;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.UNKNOWN;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Declares the functions that are only called with `OVER`.
public final class WindowFunctions {
  private static final List<Signature> SIGNATURES = declare();

  private WindowFunctions() {}

  public static List<Signature> signatures() {
    return SIGNATURES;
  }

  private static List<Signature> declare() {
    List<Signature> all = new ArrayList<>();
    for (String name : List.of("row_number", "rank", "dense_rank")) {
      all.add(signature(name, _ -> SqlType.BIGINT));
    }
    for (String name : List.of("percent_rank", "cume_dist")) {
      all.add(signature(name, _ -> SqlType.DOUBLE));
    }
    all.add(signature("ntile", _ -> SqlType.INTEGER, INTEGER));
    Function<List<Expr>, SqlType> ofValue = arguments -> arguments.getFirst().type();
    for (String name : List.of("lag", "lead")) {
      all.add(signature(name, ofValue, UNKNOWN));
      all.add(signature(name, ofValue, UNKNOWN, INTEGER));
      all.add(signature(name, ofValue, ELEMENT, INTEGER, ELEMENT));
      all.add(signature(name, ofValue, ARRAY, INTEGER, ARRAY));
    }
    all.add(signature("first_value", ofValue, UNKNOWN));
    all.add(signature("last_value", ofValue, UNKNOWN));
    all.add(signature("nth_value", ofValue, UNKNOWN, INTEGER));
    return List.copyOf(all);
  }

  private static Signature signature(
      String name, Function<List<Expr>, SqlType> resultType, TypeKind... parameters) {
    return new Signature(
        new FunctionId(name, List.of(parameters)),
        FunctionKind.WINDOW,
        false,
        Volatility.IMMUTABLE,
        resultType);
  }
}
