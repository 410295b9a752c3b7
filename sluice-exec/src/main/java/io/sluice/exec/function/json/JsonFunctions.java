package io.sluice.exec.function.json;

import static io.sluice.data.type.TypeKind.ARRAY;
import static io.sluice.data.type.TypeKind.BOOLEAN;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.JSON;
import static io.sluice.data.type.TypeKind.JSONB;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.UNKNOWN;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.json.JsonCursor;
import io.sluice.data.json.JsonWriter;
import io.sluice.data.json.JsonbCodec;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.Casts;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.plan.Expr;
import java.util.List;
import java.util.function.Function;

/// Declares the functions of JSON.
public final class JsonFunctions {
  private static final List<TypeKind> KINDS = List.of(JSON, JSONB);

  private JsonFunctions() {}

  public static void declare(String name, Overloads f) {
    TypeKind kind = name.contains("jsonb") ? JSONB : JSON;
    switch (name) {
      case "->" -> KINDS.forEach(each -> oneStep(f, each, each));
      case "->>" -> KINDS.forEach(each -> oneStep(f, each, TEXT));
      case "#>" ->
          KINDS.forEach(each -> f.of(each, ARRAY).returns(withStrings(each), JsonPaths::byArray));
      case "#>>" ->
          KINDS.forEach(each -> f.of(each, ARRAY).returns(withStrings(TEXT), JsonPaths::byArray));
      case "json_extract_path", "jsonb_extract_path" ->
          f.of(kind, TEXT).variadic().returns(kind, Kernel.rows(JsonPaths::byArguments));
      case "json_extract_path_text", "jsonb_extract_path_text" ->
          f.of(kind, TEXT).variadic().returns(TEXT, Kernel.rows(JsonPaths::byArguments));
      case "json_typeof", "jsonb_typeof" ->
          f.of(kind).total().returns(TEXT, Kernel.toText(JsonFunctions::typeOf));
      case "json_array_length", "jsonb_array_length" ->
          f.of(kind).returns(INTEGER, Kernel.toLane(JsonFunctions::length));
      case "json_strip_nulls", "jsonb_strip_nulls" -> {
        f.of(kind).returns(kind, giving(kind, Kernel.toText(JsonFunctions::stripNulls)));
        f.of(kind, BOOLEAN).returns(kind, giving(kind, Kernel.toText(JsonFunctions::stripNulls)));
      }
      case "to_json", "to_jsonb" ->
          f.of(UNKNOWN).returns(kind, giving(kind, JsonFunctions::toJson));
      case "array_to_json" -> {
        f.of(ARRAY).returns(JSON, JsonFunctions::toJson);
        f.of(ARRAY, BOOLEAN).returns(JSON, JsonFunctions::toJson);
      }
      case "json_build_array", "jsonb_build_array" ->
          builds(f, kind, in -> build(in, "[]", "", ", "));
      case "json_build_object", "jsonb_build_object" ->
          builds(f, kind, in -> build(in, "{}", " : ", ", "));
      case "row as json" -> builds(f, JSON, in -> build(in, "{}", ":", ","));
      case "json record" -> f.of(JSON).returns(JSON, JsonFunctions::requireObjects);
      default -> declareJsonbOnly(name, f);
    }
  }

  private static void declareJsonbOnly(String name, Overloads f) {
    switch (name) {
      case "@>" -> f.of(JSONB, JSONB).returns(BOOLEAN, Kernel.toLane(JsonbSearch::contains));
      case "<@" ->
          f.of(JSONB, JSONB)
              .returns(BOOLEAN, in -> Kernel.toLane(JsonbSearch::contains).apply(in.swapped()));
      case "?", "jsonb_exists" ->
          f.of(JSONB, TEXT).returns(BOOLEAN, Kernel.toLane(JsonbSearch::hasKey));
      case "?|", "jsonb_exists_any" ->
          f.of(JSONB, ARRAY).returns(withStrings(BOOLEAN), JsonbSearch.hasKeys(false));
      case "?&", "jsonb_exists_all" ->
          f.of(JSONB, ARRAY).returns(withStrings(BOOLEAN), JsonbSearch.hasKeys(true));
      case "||" -> f.of(JSONB, JSONB).returns(JSONB, JsonbEdits.kernel(JsonbEdits::concatenate));
      case "-" -> {
        f.of(JSONB, TEXT).returns(JSONB, JsonbEdits.kernel(JsonbEdits::withoutKeys));
        f.of(JSONB, ARRAY).returns(withStrings(JSONB), JsonbEdits.kernel(JsonbEdits::withoutKeys));
        f.of(JSONB, INTEGER).returns(JSONB, JsonbEdits.kernel(JsonbEdits::withoutIndex));
      }
      case "#-" ->
          f.of(JSONB, ARRAY)
              .returns(withStrings(JSONB), JsonbEdits.kernel(JsonbEdits::withoutPath));
      case "jsonb_set" -> {
        f.of(JSONB, ARRAY, JSONB).returns(withStrings(JSONB), JsonbEdits.kernel(JsonbEdits::set));
        f.of(JSONB, ARRAY, JSONB, BOOLEAN)
            .returns(withStrings(JSONB), JsonbEdits.kernel(JsonbEdits::set));
      }
      case "jsonb_pretty" ->
          f.of(JSONB)
              .returns(
                  TEXT,
                  Kernel.toText(
                      (in, row, out) ->
                          JsonbCodec.printIndented(JsonbCodec.read(in.text(0), row), out)));
      default -> {}
    }
  }

  private static void oneStep(Overloads f, TypeKind input, TypeKind result) {
    f.of(input, TEXT).returns(result, Kernel.rows(JsonPaths::byKey));
    f.of(input, INTEGER).returns(result, Kernel.rows(JsonPaths::byIndex));
  }

  /// The result type of a function whose second argument is an array of strings.
  private static Function<List<Expr>, SqlType> withStrings(TypeKind result) {
    return arguments -> {
      if (!arguments.get(1).type().elementType().kind().isString()) {
        throw new SluiceException(
            SqlState.UNDEFINED_FUNCTION, "a JSON path or list of keys must be of type text[]");
      }
      return SqlType.of(result);
    };
  }

  /// Casts the result of a kernel that gives `json`.
  private static Kernel giving(TypeKind kind, Kernel json) {
    return in ->
        Casts.apply(
            json.apply(in.with(in.types(), SqlType.JSON, in.vectors())),
            SqlType.JSON,
            SqlType.of(kind),
            in);
  }

  private static void builds(Overloads f, TypeKind kind, Kernel json) {
    f.of().returns(kind, giving(kind, json));
    f.of(UNKNOWN).variadic().returns(kind, giving(kind, json));
  }

  private static Vector requireObjects(Arguments in) {
    for (int row = 0; row < in.count(); row++) {
      if (!in.text(0).isNull(row)) {
        JsonCursor.of(in.text(0), row).require(JsonCursor.Kind.OBJECT);
      }
    }
    return in.vector(0);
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

  private static Vector build(Arguments in, String brackets, String colon, String comma) {
    boolean isObject = !colon.isEmpty();
    if (isObject && in.size() % 2 != 0) {
      throw new SluiceException(
              SqlState.INVALID_PARAMETER_VALUE, "argument list must have even number of elements")
          .hint("The arguments of json_build_object() are keys and values in turn.");
    }
    List<JsonWriter> writers =
        in.types().stream().map(type -> JsonWriter.of(type, in.clock().zone())).toList();
    return Kernel.toText(
            (_, row, out) -> {
              out.append(brackets.charAt(0));
              for (int i = 0; i < in.size(); i++) {
                if (i > 0) {
                  out.append(isObject && i % 2 == 1 ? colon : comma);
                }
                if (isObject && i % 2 == 0) {
                  writers.get(i).writeKey(in.vector(i), row, out);
                } else {
                  writers.get(i).write(in.vector(i), row, out);
                }
              }
              out.append(brackets.charAt(1));
            })
        .apply(in.with(List.of(), SqlType.JSON));
  }
}
