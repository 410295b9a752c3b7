package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Position;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.Signature;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Chooses among the overloads of a function or an operator, by the steps in the chapter "Type
/// Conversion" of PostgreSQL's manual.
public final class Overloads {
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/");
  public static final String CAST_HINT = "You might need to add explicit type casts.";

  /// The chosen overload, with its arguments converted.
  public record Match(Signature signature, List<Expr> arguments, int offset) {
    public SqlType type() {
      try {
        SqlType type = signature.resultType().apply(arguments);
        return type.element() == null ? type : TypeNames.arrayOf(type.element());
      } catch (SluiceException error) {
        throw error.at(offset);
      }
    }

    public Expr call() {
      return new Expr.Call(
          signature.id(), arguments, type(), signature.volatility(), new Position(offset));
    }
  }

  private final FunctionCatalog functions;
  private final Catalog catalog;
  private final Casts casts;

  public Overloads(FunctionCatalog functions, Catalog catalog, Casts casts) {
    this.catalog = catalog;
    this.functions = functions;
    this.casts = casts;
  }

  public Match function(String name, List<Operand> arguments, int offset) {
    return function(name, functions.overloads(name), arguments, offset);
  }

  public Match function(
      String name, List<Signature> overloads, List<Operand> arguments, int offset) {
    if (overloads.isEmpty() && PostgresNames.isFunction(name)) {
      throw SluiceException.unsupported("function " + name).at(offset);
    }
    List<Signature> best = choose(overloads, arguments);
    if (best.size() == 1) {
      return match(best.getFirst(), arguments, offset);
    }
    String call = "function " + describe(name, arguments.stream().map(Operand::typeName));
    if (best.size() > 1) {
      throw ambiguous(call + " is not unique").at(offset);
    }
    SluiceException missing =
        new SluiceException(SqlState.UNDEFINED_FUNCTION, call + " does not exist").at(offset);
    if (overloads.isEmpty()) {
      throw Spelling.suggest(missing, name, allNames());
    }
    throw missing.hint(
        overloads.stream()
            .map(
                overload ->
                    describe(name, overload.id().parameters().stream().map(TypeKind::sqlName)))
            .collect(Collectors.joining(", ", "There is ", ". " + CAST_HINT)));
  }

  public Match operator(String symbol, List<Operand> operands, int offset) {
    List<Signature> overloads = functions.overloads(symbol);
    if (overloads.isEmpty() && PostgresNames.isOperator(symbol)) {
      throw SluiceException.unsupported("operator " + symbol).at(offset);
    }
    List<TypeKind> kinds = kinds(operands);
    List<TypeKind> assumed = operands.size() == 2 ? assume(symbol, operands) : kinds;
    List<Signature> best =
        overloads.stream()
            .filter(overload -> overload.id().parameters().equals(assumed))
            .filter(overload -> Polymorphism.isConsistent(overload, operands))
            .toList();
    best = best.isEmpty() ? choose(overloads, operands) : best;
    if (best.size() == 1) {
      return match(best.getFirst(), operands, offset);
    }
    String left = kinds.size() == 2 ? operands.getFirst().typeName() + " " : "";
    String use = left + symbol + " " + operands.getLast().typeName();
    throw (best.isEmpty() ? noOperator(use) : ambiguous("operator is not unique: " + use))
        .at(offset);
  }

  /// The overload to try first. The catalog has none for mixed kinds, where PostgreSQL has.
  private static List<TypeKind> assume(String symbol, List<Operand> operands) {
    Operand left = operands.getFirst();
    Operand right = operands.getLast();
    boolean appendsText = symbol.equals("||") && !kinds(operands).contains(TypeKind.ARRAY);
    if (left.isUnknown() || right.isUnknown()) {
      TypeKind known = left.isUnknown() ? right.kind() : left.kind();
      return Collections.nCopies(
          2,
          appendsText && known != TypeKind.BYTEA && known != TypeKind.JSONB
              ? TypeKind.TEXT
              : known);
    }
    if (appendsText && (left.kind().isString() || right.kind().isString())) {
      return List.of(TypeKind.TEXT, TypeKind.TEXT);
    }
    if (ARITHMETIC.contains(symbol) && mixesReal(left, right)) {
      return List.of(TypeKind.DOUBLE, TypeKind.DOUBLE);
    }
    return kinds(operands);
  }

  /// An operator over a `real` and another kind of number works in `double precision`.
  static boolean mixesReal(Operand left, Operand right) {
    return (left.kind() == TypeKind.REAL) != (right.kind() == TypeKind.REAL)
        && Category.of(left.kind()) == Category.of(right.kind());
  }

  static SluiceException noOperator(String use) {
    return new SluiceException(SqlState.UNDEFINED_FUNCTION, "operator does not exist: " + use)
        .hint(CAST_HINT);
  }

  private static SluiceException ambiguous(String message) {
    return new SluiceException(SqlState.AMBIGUOUS_FUNCTION, message).hint(CAST_HINT);
  }

  private Match match(Signature signature, List<Operand> arguments, int offset) {
    SqlType element = Polymorphism.elementType(signature, arguments);
    List<Expr> converted = new ArrayList<>();
    for (Operand argument : arguments) {
      TypeKind kind = parameter(signature, converted.size());
      converted.add(
          switch (kind) {
            case UNKNOWN -> casts.known(argument);
            case ELEMENT -> casts.convert(argument, element);
            case ARRAY -> casts.convert(argument, SqlType.arrayOf(element));
            default -> casts.toKind(argument, kind);
          });
    }
    return new Match(signature, List.copyOf(converted), offset);
  }

  private static List<Signature> choose(List<Signature> overloads, List<Operand> operands) {
    return best(fitting(overloads, operands), operands);
  }

  /// Those that can take the operands.
  public static List<Signature> fitting(List<Signature> overloads, List<Operand> operands) {
    List<TypeKind> arguments = kinds(operands);
    return overloads.stream()
        .filter(one -> accepts(one, arguments) && Polymorphism.isConsistent(one, operands))
        .toList();
  }

  /// Several, if the call is ambiguous.
  public static List<Signature> best(List<Signature> candidates, List<Operand> operands) {
    List<TypeKind> arguments = kinds(operands);
    List<Signature> best = candidates;
    if (best.size() <= 1) {
      return best;
    }
    best = most(best, arguments, (given, wanted) -> given == wanted && given != TypeKind.UNKNOWN);
    best =
        most(
            best,
            arguments,
            (given, wanted) ->
                given != TypeKind.UNKNOWN
                    && (given == wanted
                        || (Category.isPreferred(wanted) && CommonType.mix(given, wanted))));
    if (best.size() > 1) {
      best = byCategoryOfUnknowns(best, arguments);
    }
    List<TypeKind> known =
        arguments.stream().filter(kind -> kind != TypeKind.UNKNOWN).distinct().toList();
    if (best.size() > 1 && known.size() == 1) {
      List<TypeKind> assumed = Collections.nCopies(arguments.size(), known.getFirst());
      List<Signature> fitting = best.stream().filter(one -> accepts(one, assumed)).toList();
      return fitting.size() == 1 ? fitting : best;
    }
    return best;
  }

  /// An unknown argument is a string if any candidate takes one. Otherwise all must agree on its
  /// category. Within the category, the preferred type wins.
  private static List<Signature> byCategoryOfUnknowns(
      List<Signature> candidates, List<TypeKind> arguments) {
    List<Signature> kept = new ArrayList<>(candidates);
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) != TypeKind.UNKNOWN) {
        continue;
      }
      int index = i;
      List<TypeKind> wanted = candidates.stream().map(one -> parameter(one, index)).toList();
      List<Category> categories = wanted.stream().map(Category::of).distinct().toList();
      if (categories.size() > 1 && !categories.contains(Category.STRING)) {
        return candidates;
      }
      Category category = categories.size() > 1 ? Category.STRING : categories.getFirst();
      List<TypeKind> inCategory = wanted.stream().filter(k -> Category.of(k) == category).toList();
      List<TypeKind> preferred = inCategory.stream().filter(Category::isPreferred).toList();
      List<TypeKind> allowed = preferred.isEmpty() ? inCategory : preferred;
      kept.removeIf(one -> !allowed.contains(parameter(one, index)));
    }
    return kept.isEmpty() ? candidates : kept;
  }

  private interface Fit {
    boolean test(TypeKind given, TypeKind wanted);
  }

  /// The candidates at which most arguments fit.
  private static List<Signature> most(
      List<Signature> candidates, List<TypeKind> arguments, Fit fit) {
    int highest = candidates.stream().mapToInt(one -> count(one, arguments, fit)).max().orElse(0);
    return candidates.stream().filter(one -> count(one, arguments, fit) == highest).toList();
  }

  private static int count(Signature signature, List<TypeKind> arguments, Fit fit) {
    int count = 0;
    for (int i = 0; i < arguments.size(); i++) {
      count += fit.test(arguments.get(i), parameter(signature, i)) ? 1 : 0;
    }
    return count;
  }

  private static boolean accepts(Signature signature, List<TypeKind> arguments) {
    int declared = signature.id().parameters().size();
    Fit reaches =
        (given, wanted) ->
            switch (wanted) {
              case UNKNOWN -> true;
              case ELEMENT ->
                  given != TypeKind.ARRAY || !signature.id().parameters().contains(TypeKind.ARRAY);
              default -> Coercion.IMPLICIT.allows(given, wanted);
            };
    return (signature.isVariadic() ? arguments.size() >= declared : arguments.size() == declared)
        && count(signature, arguments, reaches) == arguments.size();
  }

  static TypeKind parameter(Signature signature, int index) {
    List<TypeKind> parameters = signature.id().parameters();
    return parameters.get(Math.min(index, parameters.size() - 1));
  }

  private static List<TypeKind> kinds(List<Operand> operands) {
    return operands.stream().map(Operand::kind).toList();
  }

  private static String describe(String name, Stream<String> types) {
    return types.collect(Collectors.joining(", ", name + "(", ")"));
  }

  /// What a misspelt function may have been meant to be.
  private Set<String> allNames() {
    Set<String> names = new LinkedHashSet<>();
    Stream.concat(
            catalog.relations().stream().filter(FunctionDefinition.class::isInstance),
            catalog.javaFunctions().stream())
        .filter(function -> catalog.lookupPath().contains(function.schema()))
        .forEach(function -> names.add(function.name()));
    functions.all().forEach(signature -> names.add(signature.id().name()));
    names.removeIf(name -> name.contains(" ") || FunctionCatalog.INTERNAL.contains(name));
    names.addAll(PostgresNames.FUNCTIONS);
    return names;
  }
}
