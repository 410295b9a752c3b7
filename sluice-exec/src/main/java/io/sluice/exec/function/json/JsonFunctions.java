package io.sluice.exec.function.json;

import static io.sluice.data.type.TypeKind.ARRAY;
import static io.sluice.data.type.TypeKind.BOOLEAN;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.JSON;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.UNKNOWN;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.json.JsonCursor;
import io.sluice.data.json.JsonWriter;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.Overloads;
import java.util.List;

/// Declares the functions of JSON.
public final class JsonFunctions {
  private JsonFunctions() {}

  public static void declare(String name, Overloads f) {
    switch (name) {
      case "->" -> oneStep(f, JSON);
      case "->>" -> oneStep(f, TEXT);
      case "#>" -> path(f, SqlType.JSON);
      case "#>>" -> path(f, SqlType.TEXT);
      case "json_extract_path" ->
          f.of(JSON, TEXT).variadic().returns(JSON, Kernel.rows(JsonPaths::byArguments));
      case "json_extract_path_text" ->
          f.of(JSON, TEXT).variadic().returns(TEXT, Kernel.rows(JsonPaths::byArguments));
      case "json_typeof" -> f.of(JSON).total().returns(TEXT, Kernel.toText(JsonFunctions::typeOf));
      case "json_array_length" -> f.of(JSON).returns(INTEGER, Kernel.toLane(JsonFunctions::length));
      case "json_strip_nulls" -> {
        f.of(JSON).returns(JSON, Kernel.toText(JsonFunctions::stripNulls));
        f.of(JSON, BOOLEAN).returns(JSON, Kernel.toText(JsonFunctions::stripNulls));
      }
      case "to_json" -> f.of(UNKNOWN).returns(JSON, JsonFunctions::toJson);
      case "array_to_json" -> {
        f.of(ARRAY).returns(JSON, JsonFunctions::toJson);
        f.of(ARRAY, BOOLEAN).returns(JSON, JsonFunctions::toJson);
      }
      case "json_build_array" -> builds(f, false);
      case "json_build_object" -> builds(f, true);
      default -> {}
    }
  }

  private static void oneStep(Overloads f, TypeKind result) {
    f.of(JSON, TEXT).returns(result, Kernel.rows(JsonPaths::byKey));
    f.of(JSON, INTEGER).returns(result, Kernel.rows(JsonPaths::byIndex));
  }

  private static void path(Overloads f, SqlType result) {
    f.of(JSON, ARRAY)
        .returns(
            arguments -> {
              if (!arguments.getLast().type().elementType().kind().isString()) {
                throw new SluiceException(
                    SqlState.UNDEFINED_FUNCTION, "a JSON path must be of type text[]");
              }
              return result;
            },
            JsonPaths::byArray);
  }

  private static void builds(Overloads f, boolean isObject) {
    f.of().returns(JSON, in -> build(in, isObject));
    f.of(UNKNOWN).variadic().returns(JSON, in -> build(in, isObject));
  }

  private static void typeOf(Arguments in, int row, ByteBuilder out) {
    out.append(JsonCursor.of(in.text(0), row).kind().toString());
  }

  private static long length(Arguments in, int row) {
    return JsonCursor.of(in.text(0), row).require(JsonCursor.Kind.ARRAY).count();
  }

  private static void stripNulls(Arguments in, int row, ByteBuilder out) {
    JsonCursor.of(in.text(0), row).writeWithoutNulls(in.size() > 1 && in.getLong(1, row) != 0, out);
  }

  private static Vector toJson(Arguments in) {
    JsonWriter writer = JsonWriter.of(in.type(0), in.clock().zone());
    return Kernel.toText(
            (_, row, out) -> {
              if (in.size() > 1 && in.getLong(1, row) != 0) {
                writer.writeArray(in.text(0), row, ",\n ", out);
              } else {
                writer.write(in.vector(0), row, out);
              }
            })
        .apply(in);
  }

  private static Vector build(Arguments in, boolean isObject) {
    if (isObject && in.size() % 2 != 0) {
      throw new SluiceException(
              SqlState.INVALID_PARAMETER_VALUE, "argument list must have even number of elements")
          .hint("The arguments of json_build_object() are keys and values in turn.");
    }
    List<JsonWriter> writers =
        in.types().stream().map(type -> JsonWriter.of(type, in.clock().zone())).toList();
    return Kernel.toText(
            (_, row, out) -> {
              out.append(isObject ? '{' : '[');
              for (int i = 0; i < in.size(); i++) {
                if (i > 0) {
                  out.append(isObject && i % 2 == 1 ? " : " : ", ");
                }
                if (isObject && i % 2 == 0) {
                  writers.get(i).writeKey(in.vector(i), row, out);
                } else {
                  writers.get(i).write(in.vector(i), row, out);
                }
              }
              out.append(isObject ? '}' : ']');
            })
        .apply(in.with(List.of(), SqlType.JSON));
  }
}
