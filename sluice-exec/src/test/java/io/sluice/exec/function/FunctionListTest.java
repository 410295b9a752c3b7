package io.sluice.exec.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Signature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// Keeps `docs/sql/functions.md` equal to the declarations.
class FunctionListTest {
  private static final String REWRITE = "sluice.rewrite";

  /// What only the binder calls, for syntax that other pages describe. So is any name with a space.
  private static final Set<String> INTERNAL =
      Set.of(
          "array_get",
          "array_has",
          "array_of",
          "array_slice",
          "check_limit",
          "check_offset",
          "like_escape",
          "~~",
          "~~*");

  private static final String INTRODUCTION =
      """
      # Functions

      <!-- Generated: ./build test -pl sluice-exec -am -Dtest=FunctionListTest -Dsurefire.failIfNoSpecifiedTests=false -Dsluice.rewrite -->

      Functions and operators behave as in PostgreSQL. Arguments in brackets are optional. `any` is any type; a call's `element` arguments and the elements of its arrays share one type.
      """;

  @Test
  void thePageListsEveryDeclaration() throws IOException {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    Builtins.byFamily()
        .forEach(
            (title, signatures) -> {
              page.append("\n## ").append(title).append("\n\n| Name | Signatures |\n|---|---|\n");
              rows(signatures)
                  .forEach(
                      (forms, names) ->
                          page.append("| " + String.join(", ", names) + " | " + forms + " |\n"));
            });
    Path file = Path.of(System.getProperty("sluice.root"), "docs", "sql", "functions.md");
    if (System.getProperty(REWRITE) != null) {
      Files.writeString(file, page);
    }
    assertThat(file).as("stale: run this test with -D" + REWRITE).hasContent(page.toString());
  }

  @Test
  void noOverloadIsDeclaredTwice() {
    assertThat(Builtins.byFamily().values().stream().flatMap(List::stream).map(Signature::id))
        .doesNotHaveDuplicates()
        .contains(new FunctionId("sha512", List.of(TypeKind.BYTEA)));
  }

  /// Names with the same signatures share a row.
  private static Map<String, List<String>> rows(List<Signature> signatures) {
    Map<String, List<Signature>> byName =
        signatures.stream()
            .filter(one -> resultType(one) != null)
            .collect(
                Collectors.groupingBy(one -> one.id().name(), TreeMap::new, Collectors.toList()));
    byName.keySet().removeIf(name -> INTERNAL.contains(name) || name.contains(" "));
    Map<String, List<String>> rows = new LinkedHashMap<>();
    byName.forEach(
        (name, overloads) ->
            rows.computeIfAbsent(forms(overloads), _ -> new ArrayList<>())
                .add("`" + name.replace("|", "\\|") + "`"));
    return rows;
  }

  /// A run of overloads that each add one parameter is written as one.
  private static String forms(List<Signature> overloads) {
    List<String> forms = new ArrayList<>();
    for (int first = 0, last = 0; first < overloads.size(); first = ++last) {
      while (last + 1 < overloads.size()
          && addsOneParameter(overloads.get(last), overloads.get(last + 1))) {
        last++;
      }
      Signature longest = overloads.get(last);
      List<String> names = longest.id().parameters().stream().map(FunctionListTest::name).toList();
      int required = overloads.get(first).id().parameters().size();
      String parameters = String.join(", ", names.subList(0, required));
      String repeat = longest.isVariadic() ? "…" : "";
      parameters +=
          required == names.size()
              ? repeat
              : (required == 0 ? "[" : " [, ")
                  + String.join(", ", names.subList(required, names.size()))
                  + repeat
                  + "]";
      forms.add("(" + parameters + ") → " + result(longest));
    }
    return String.join("; ", forms);
  }

  private static boolean addsOneParameter(Signature shorter, Signature longer) {
    List<TypeKind> parameters = longer.id().parameters();
    return !parameters.isEmpty()
        && parameters.subList(0, parameters.size() - 1).equals(shorter.id().parameters())
        && result(shorter).equals(result(longer));
  }

  /// A `uuid` stands in for any type, and is recognized in the result.
  private static String result(Signature signature) {
    List<TypeKind> parameters = signature.id().parameters();
    SqlType type = resultType(signature);
    if (type.equals(SqlType.UUID) && parameters.contains(TypeKind.UNKNOWN)) {
      return "any";
    } else if (type.equals(SqlType.UUID)
        && (parameters.contains(TypeKind.ARRAY) || parameters.contains(TypeKind.ELEMENT))) {
      return "element";
    }
    return type.element() == null || type.element().equals(SqlType.UUID)
        ? name(type.kind())
        : name(type.element().kind()) + "[]";
  }

  /// Some functions take arrays of only one type. Null for an overload that only refuses.
  private static SqlType resultType(Signature signature) {
    List<TypeKind> kinds = new ArrayList<>(signature.id().parameters());
    if (signature.isVariadic()) {
      kinds.add(kinds.getLast());
    }
    for (SqlType element : List.of(SqlType.UUID, SqlType.INTEGER, SqlType.TEXT)) {
      try {
        return signature.resultType().apply(samples(kinds, element));
      } catch (SluiceException error) {
        if (error.state() == SqlState.FEATURE_NOT_SUPPORTED) {
          return null;
        }
      }
    }
    throw new AssertionError("no sample arguments fit " + signature.id());
  }

  private static List<Expr> samples(List<TypeKind> parameters, SqlType ofArrays) {
    return parameters.stream()
        .map(
            kind ->
                switch (kind) {
                  case ARRAY -> SqlType.arrayOf(ofArrays);
                  case ELEMENT, UNKNOWN -> SqlType.UUID;
                  default -> SqlType.of(kind);
                })
        .<Expr>map(type -> new Expr.Literal(type, null))
        .toList();
  }

  private static String name(TypeKind kind) {
    return kind == TypeKind.UNKNOWN ? "any" : kind.name().toLowerCase(Locale.ROOT);
  }
}
