package io.sluice.exec.function.regex;

import static io.sluice.data.type.TypeKind.CHAR;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.TEXT;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.exec.function.text.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Declares the functions of regular expressions. The text comes first, and then the pattern.
public final class RegexFunctions {
  private static final int NO_FLAGS = Integer.MAX_VALUE;

  private RegexFunctions() {}

  @FunctionalInterface
  private interface Operation {
    void append(Search search, Arguments in, int row, VectorBuilder out);
  }

  public static void declare(String name, Overloads f) {
    switch (name) {
      case "~" -> operator(f, "");
      case "~*" -> operator(f, "i");
      case "regexp_like" ->
          optional(f, SqlType.BOOLEAN, _ -> (search, _, _, out) -> Matches.test(search, out), TEXT);
      case "regexp_count" -> optional(f, SqlType.INTEGER, _ -> Matches::count, INTEGER, TEXT);
      case "regexp_instr" ->
          optional(
              f, SqlType.INTEGER, _ -> Matches::position, INTEGER, INTEGER, INTEGER, TEXT, INTEGER);
      case "regexp_substr" ->
          optional(f, SqlType.TEXT, _ -> Matches::substr, INTEGER, INTEGER, TEXT, INTEGER);
      case "regexp_match" -> optional(f, TextArrays.TYPE, RegexFunctions::firstMatch, TEXT);
      case "regexp_split_to_array" -> optional(f, TextArrays.TYPE, RegexFunctions::split, TEXT);
      case "regexp_replace" -> {
        replace(f, NO_FLAGS, TEXT, TEXT, TEXT);
        replace(f, 3, TEXT, TEXT, TEXT, TEXT);
        replace(f, NO_FLAGS, TEXT, TEXT, TEXT, INTEGER);
        replace(f, NO_FLAGS, TEXT, TEXT, TEXT, INTEGER, INTEGER);
        replace(f, 5, TEXT, TEXT, TEXT, INTEGER, INTEGER, TEXT);
      }
      case "substring" -> {
        f.of(TEXT, TEXT).specializes(_ -> SqlType.TEXT, _ -> substring());
        f.of(TEXT, TEXT, TEXT).specializes(_ -> SqlType.TEXT, _ -> similarSubstring());
      }
      case "similar_to_escape" -> {
        f.of(TEXT).returns(TEXT, Kernel.toText(RegexFunctions::similar));
        f.of(TEXT, TEXT).returns(TEXT, Kernel.toText(RegexFunctions::similar));
      }
      default -> {}
    }
  }

  private static void operator(Overloads f, String flags) {
    for (TypeKind kind : List.of(TEXT, CHAR)) {
      f.of(kind, TEXT)
          .specializes(
              _ -> SqlType.BOOLEAN,
              _ -> {
                Kernel test =
                    kernel(
                        new Patterns(NO_FLAGS, flags, false),
                        _ -> (search, _, _, out) -> Matches.test(search, out));
                return in ->
                    test.apply(
                        in.with(in.types(), in.resultType(), Strings.padded(in), in.vector(1)));
              });
    }
  }

  /// Declares the function with any number of the optional parameters, whose text is the flags.
  private static void optional(
      Overloads f, SqlType result, Function<Arguments, Operation> operation, TypeKind... optional) {
    List<TypeKind> parameters = new ArrayList<>(List.of(TEXT, TEXT));
    parameters.addAll(List.of(optional));
    int flagsIndex = parameters.lastIndexOf(TEXT);
    for (int count = 2; count <= parameters.size(); count++) {
      f.of(parameters.subList(0, count).toArray(TypeKind[]::new))
          .specializes(_ -> result, _ -> kernel(new Patterns(flagsIndex, "", false), operation));
    }
  }

  private static void replace(Overloads f, int flagsIndex, TypeKind... parameters) {
    f.of(parameters)
        .specializes(
            _ -> SqlType.TEXT,
            _ -> kernel(new Patterns(flagsIndex, "", true), _ -> Matches::replace));
  }

  private static Kernel kernel(Patterns patterns, Function<Arguments, Operation> forBatch) {
    return in -> {
      Search search = new Search(in);
      Operation operation = forBatch.apply(in);
      return Kernel.rows(
              (_, row, out) -> {
                search.open(row, patterns.get(in, row));
                operation.append(search, in, row, out);
              })
          .apply(in);
    };
  }

  private static Kernel substring() {
    return kernel(
        new Patterns(NO_FLAGS, "", false),
        _ -> (search, _, _, out) -> Matches.substring(search, out));
  }

  private static Kernel similarSubstring() {
    Kernel substring = substring();
    List<SqlType> types = List.of(SqlType.TEXT, SqlType.TEXT);
    return in -> {
      Vector regexes =
          Kernel.toText(RegexFunctions::similar)
              .apply(in.with(types, SqlType.TEXT, in.vector(1), in.vector(2)));
      return substring.apply(in.with(types, SqlType.TEXT, in.vector(0), regexes));
    };
  }

  private static void similar(Arguments in, int row, ByteBuilder out) {
    out.append(
        SimilarTo.toRegex(in.getString(0, row), in.size() > 1 ? in.getString(1, row) : "\\"));
  }

  private static Operation firstMatch(Arguments in) {
    TextArrays arrays = new TextArrays(in.allocator());
    return (search, _, _, out) -> {
      if (search.next()) {
        Matches.groups(search, arrays.elements());
        arrays.finish(out);
      } else {
        out.appendNull();
      }
    };
  }

  private static Operation split(Arguments in) {
    TextArrays arrays = new TextArrays(in.allocator());
    return (search, _, _, out) -> {
      Matches.split(search, arrays.elements());
      arrays.finish(out);
    };
  }
}
