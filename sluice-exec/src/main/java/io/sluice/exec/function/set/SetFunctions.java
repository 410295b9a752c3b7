package io.sluice.exec.function.set;

import static io.sluice.data.type.TypeKind.ARRAY;
import static io.sluice.data.type.TypeKind.BIGINT;
import static io.sluice.data.type.TypeKind.BOOLEAN;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.INTERVAL;
import static io.sluice.data.type.TypeKind.JSON;
import static io.sluice.data.type.TypeKind.JSONB;
import static io.sluice.data.type.TypeKind.NUMERIC;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.TIMESTAMP;
import static io.sluice.data.type.TypeKind.TIMESTAMPTZ;

import io.sluice.data.json.JsonCursor;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.exec.function.regex.RegexpMatches;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/// Declares the functions that return sets.
public final class SetFunctions {
  private static final List<Signature> SIGNATURES = new ArrayList<>();

  static {
    declare("unnest", arguments -> arguments.getFirst().type().elementType(), ARRAY);
    for (TypeKind number : List.of(INTEGER, BIGINT, NUMERIC)) {
      declare("generate_series", number, number, number);
      declare("generate_series", number, number, number, number);
    }

    declare("generate_series", TIMESTAMP, TIMESTAMP, TIMESTAMP, INTERVAL);
    declare("generate_series", TIMESTAMPTZ, TIMESTAMPTZ, TIMESTAMPTZ, INTERVAL);
    declare("generate_series", TIMESTAMPTZ, TIMESTAMPTZ, TIMESTAMPTZ, INTERVAL, TEXT);
    declare("generate_subscripts", INTEGER, ARRAY, INTEGER);
    declare("generate_subscripts", INTEGER, ARRAY, INTEGER, BOOLEAN);
    declare("string_to_table", TEXT, TEXT, TEXT);
    declare("string_to_table", TEXT, TEXT, TEXT, TEXT);
    declare("regexp_matches", _ -> SqlType.arrayOf(SqlType.TEXT), TEXT, TEXT);
    declare("regexp_matches", _ -> SqlType.arrayOf(SqlType.TEXT), TEXT, TEXT, TEXT);
    for (TypeKind kind : List.of(JSON, JSONB)) {
      declare(kind.sqlName() + "_array_elements", kind, kind);
      declare(kind.sqlName() + "_array_elements_text", TEXT, kind);
      declare(kind.sqlName() + "_object_keys", TEXT, kind);
      declare(kind.sqlName() + " values", kind, kind);
      declare(kind.sqlName() + " values as text", TEXT, kind);
    }
  }

  private SetFunctions() {}

  public static List<Signature> signatures() {
    return Collections.unmodifiableList(SIGNATURES);
  }

  static SetKernel kernel(FunctionId function) {
    return switch (function.name().replace("jsonb", "json")) {
      case "unnest" -> Unnest::new;
      case "generate_series" ->
          switch (function.parameters().getFirst()) {
            case INTEGER, BIGINT -> Series.Integers::new;
            case NUMERIC -> Series.Decimals::new;
            default -> Series.Instants::new;
          };
      case "generate_subscripts" -> Series.Subscripts::new;
      case "regexp_matches" -> new RegexpMatches();
      case "string_to_table" -> new Splitter();
      case "json_array_elements", "json_array_elements_text" ->
          in -> new JsonMembers(in, JsonCursor.Kind.ARRAY, false);
      case "json_object_keys" -> in -> new JsonMembers(in, JsonCursor.Kind.OBJECT, true);
      case "json values", "json values as text" ->
          in -> new JsonMembers(in, JsonCursor.Kind.OBJECT, false);
      default -> throw new IllegalArgumentException("no such function: " + function);
    };
  }

  private static void declare(String name, TypeKind result, TypeKind... parameters) {
    declare(name, _ -> SqlType.of(result), parameters);
  }

  private static void declare(
      String name, Function<List<Expr>, SqlType> result, TypeKind... parameters) {
    FunctionId id = new FunctionId(name, List.of(parameters));
    SIGNATURES.add(new Signature(id, FunctionKind.SET, false, Volatility.IMMUTABLE, result));
  }
}
