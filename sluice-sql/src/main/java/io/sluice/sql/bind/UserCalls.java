package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Binds a call whose name users have given to functions of their own.
final class UserCalls {
  /// What a call turned out to mean.
  sealed interface Meaning {}

  record Value(Expr value) implements Meaning {}

  /// @param arguments one for each parameter, converted
  record OfUser(FunctionDefinition function, List<Expr> arguments) implements Meaning {
    /// Whether `FROM` needs more of it than one value.
    boolean isTable() {
      return function.returnsSet() || !function.columns().getFirst().name().isEmpty();
    }
  }

  private final Context context;
  private final Expression.Call call;
  private final int offset;

  UserCalls(Context context, Expression.Call call) {
    this.context = context;
    this.call = call;
    offset = call.offset();
  }

  /// Null if the call is left to the binders of built-ins.
  @Nullable Meaning resolve(ExpressionBinder binder) {
    List<Name> written = call.written();
    String name = call.name().text();
    if (written.isEmpty() || (ScalarCallBinder.isSyntax(name) && !call.name().isQuoted())) {
      return null;
    }
    FunctionNames.Found found = new FunctionNames(context).find(written);
    if (found.functions().isEmpty()) {
      return null;
    }
    ScalarCallBinder scalars = new ScalarCallBinder(context);
    List<Signature> builtIns = context.functions.overloads(name);
    UserOverloads overloads = new UserOverloads(call, binder);
    UserOverloads.Candidate chosen = overloads.choose(found, builtIns);
    if (chosen != null) {
      context.views.noteCall(written, chosen.function());
      return new OfUser(chosen.function(), arguments(chosen, overloads.arguments()));
    }
    if (!scalars.knows(name) && !SetCalls.mayBeSet(context, name)) {
      throw overloads.noneFits(found);
    }
    boolean isScalar =
        !builtIns.isEmpty() && builtIns.stream().allMatch(one -> one.kind() == FunctionKind.SCALAR);
    return isScalar && !overloads.hasNames()
        ? new Value(scalars.call(name, overloads.arguments(), offset))
        : null;
  }

  /// A set is marked as [SetCalls] does.
  Expr value(Meaning meaning) {
    if (!(meaning instanceof OfUser(FunctionDefinition function, List<Expr> arguments))) {
      return ((Value) meaning).value();
    }
    if (function.columns().size() > 1) {
      throw Errors.unsupported(offset, "a row as a value")
          .hint("Call " + function.name() + " in FROM.");
    }
    boolean isJava = function.form() == FunctionDefinition.Form.JAVA;
    Expr.Call value =
        isJava
            ? new Expr.Call(
                Intrinsics.javaId(function),
                arguments,
                function.columns().getFirst().type(),
                function.traits().volatility(),
                new Position(offset))
            : context.inliner.call(function, arguments, offset);
    if (value.volatility() == Volatility.VOLATILE) {
      context.volatileCalls++;
    }
    if (function.returnsSet()) {
      return SetCalls.call(context, "unnest", List.of(new Operand(value, offset)), offset);
    }
    return isJava && !function.traits().isShippable()
        ? Intrinsics.onCoordinator(value, function)
        : value;
  }

  /// A plan that puts out exactly the function's columns.
  Plan rows(OfUser meaning) {
    FunctionDefinition function = meaning.function();
    List<Column> parameters =
        context.bodies.parameters(function, meaning.arguments().stream().map(Expr::type).toList());
    Map<Column, Expr> constants = new HashMap<>();
    Map<Column, Expr> copied = new HashMap<>();
    List<Plan.Assignment> computed = new ArrayList<>();
    SharedValues.Lifter lifter = context.sharedValues.over(Rows.single().plan());
    for (int i = 0; i < parameters.size(); i++) {
      Expr argument =
          context.casts.fold(context.inliner.inline(lifter.lift(meaning.arguments().get(i))));
      if (argument instanceof Expr.Literal) {
        constants.put(parameters.get(i), argument);
      } else if (argument instanceof Expr.ColumnRef && lifter.plan().output().isEmpty()) {
        copied.put(parameters.get(i), argument);
      } else {
        computed.add(new Plan.Assignment(parameters.get(i), argument));
      }
    }
    Plan body =
        ColumnReads.replaceInPlan(
            context.bodies.rows(function, parameters, constants, offset),
            ref -> copied.getOrDefault(ref.column(), ref));
    if (computed.isEmpty()) {
      return body;
    }
    Plan row = new Plan.Project(lifter.plan(), List.copyOf(computed));
    return new Plan.Project(
        new Plan.Join(JoinKind.INNER, row, body, List.of(), Expr.TRUE, null),
        body.output().stream().map(Plan.Assignment::identity).toList());
  }

  private List<Expr> arguments(UserOverloads.Candidate chosen, List<Operand> written) {
    List<Expr> arguments = new ArrayList<>();
    for (FunctionDefinition.Parameter parameter : chosen.function().parameters()) {
      int index = chosen.positions().indexOf(arguments.size());
      Operand value = index < 0 ? defaultValue(chosen.function(), parameter) : written.get(index);
      SqlType type = parameter.type();
      // A numeric keeps its scale, which is faster to compute with.
      boolean keepsScale = type.kind() == TypeKind.NUMERIC && !value.kind().isFloat();
      arguments.add(
          keepsScale
              ? context.casts.toKind(value, TypeKind.NUMERIC)
              : context.casts.convert(value, type));
    }
    return List.copyOf(arguments);
  }

  private Operand defaultValue(
      FunctionDefinition function, FunctionDefinition.Parameter parameter) {
    Expression value = Parser.expression(requireNonNull(parameter.defaultValue()), offset);
    return new ExpressionBinder(context, Scope.empty(context), Clause.DEFAULT)
        .bind(new Expression.Stored(value, function.sources()));
  }
}
