package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Chooses among the user functions of a name and the built-ins beside them, for one call.
final class UserOverloads {
  /// @param positions for each argument as written, the index of its parameter
  /// @param types those parameters' types
  record Candidate(
      FunctionDefinition function, int rank, List<Integer> positions, List<SqlType> types) {
    Signature signature() {
      FunctionId id = new FunctionId(function.name(), types.stream().map(SqlType::kind).toList());
      return new Signature(
          id, FunctionKind.SCALAR, false, Volatility.VOLATILE, _ -> SqlType.UNKNOWN);
    }
  }

  private final Expression.Call call;
  private final List<Operand> arguments = new ArrayList<>();

  /// Of the last arguments.
  private final List<String> names = new ArrayList<>();

  UserOverloads(Expression.Call call, ExpressionBinder binder) {
    this.call = call;
    for (Expression argument : call.arguments()) {
      if (argument instanceof Expression.Named(Name name, Expression value)) {
        if (names.contains(name.text())) {
          throw NamedArguments.repeated(name);
        }
        names.add(name.text());
        arguments.add(binder.bind(value));
      } else if (names.isEmpty()) {
        arguments.add(binder.bind(argument));
      } else {
        throw NamedArguments.misplaced(argument);
      }
    }
  }

  /// In the order in which they are written.
  List<Operand> arguments() {
    return arguments;
  }

  boolean hasNames() {
    return !names.isEmpty();
  }

  /// Null if a built-in fits best, or nothing fits.
  @Nullable Candidate choose(FunctionNames.Found found, List<Signature> builtIns) {
    List<Candidate> candidates = new ArrayList<>();
    found.functions().forEach(visible -> fit(visible).ifPresent(candidates::add));
    List<Signature> rivals =
        new ArrayList<>(hasNames() ? List.of() : Overloads.fitting(builtIns, arguments));
    // Of two that take the same types, the one in the earlier schema hides the other.
    for (Candidate one : List.copyOf(candidates)) {
      candidates.removeIf(other -> other.rank > one.rank && other.types.equals(one.types));
      Predicate<Signature> isSame = rival -> rival.id().equals(one.signature().id());
      if (one.rank < found.builtInRank()) {
        rivals.removeIf(isSame);
      } else if (rivals.stream().anyMatch(isSame)) {
        candidates.remove(one);
      }
    }
    if (candidates.isEmpty()) {
      return null;
    }
    List<SqlType> given = arguments.stream().map(each -> TypeNames.bare(each.type())).toList();
    if (candidates.stream().anyMatch(one -> one.types.equals(given))) {
      candidates.removeIf(one -> !one.types.equals(given));
      rivals.clear();
    }
    IdentityHashMap<Signature, Candidate> own = new IdentityHashMap<>();
    for (Candidate candidate : candidates) {
      rivals.add(candidate.signature());
      own.put(rivals.getLast(), candidate);
    }
    List<Signature> best = Overloads.best(rivals, arguments);
    if (best.size() > 1) {
      throw Errors.at(
              call.offset(), SqlState.AMBIGUOUS_FUNCTION, "function %s is not unique", describe())
          .hint(Overloads.CAST_HINT);
    }
    return own.get(best.getFirst());
  }

  SluiceException noneFits(FunctionNames.Found found) {
    return Errors.at(
            call.offset(), SqlState.UNDEFINED_FUNCTION, "function %s does not exist", describe())
        .hint(
            found.functions().stream()
                .map(visible -> visible.function().signature())
                .collect(Collectors.joining(", ", "There is ", ". " + Overloads.CAST_HINT)));
  }

  private Optional<Candidate> fit(FunctionNames.Visible visible) {
    List<FunctionDefinition.Parameter> parameters = visible.function().parameters();
    List<String> declared = parameters.stream().map(FunctionDefinition.Parameter::name).toList();
    int unnamed = arguments.size() - names.size();
    List<Integer> positions = new ArrayList<>();
    List<SqlType> types = new ArrayList<>();
    for (Operand argument : arguments) {
      int index = positions.size();
      int position = index < unnamed ? index : declared.indexOf(names.get(index - unnamed));
      if (position < Math.min(index, unnamed)
          || position >= parameters.size()
          || !Coercion.IMPLICIT.allows(argument.type(), parameters.get(position).type())) {
        return Optional.empty();
      }
      positions.add(position);
      types.add(parameters.get(position).type());
    }
    return IntStream.range(0, parameters.size())
            .allMatch(i -> positions.contains(i) || parameters.get(i).defaultValue() != null)
        ? Optional.of(new Candidate(visible.function(), visible.rank(), positions, types))
        : Optional.empty();
  }

  private String describe() {
    List<String> written = new ArrayList<>();
    int unnamed = arguments.size() - names.size();
    for (Operand argument : arguments) {
      int index = written.size();
      written.add(
          (index < unnamed ? "" : names.get(index - unnamed) + " => ") + argument.typeName());
    }
    return call.name().text() + "(" + String.join(", ", written) + ")";
  }
}
