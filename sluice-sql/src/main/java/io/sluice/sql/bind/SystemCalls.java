package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.plan.function.Computation;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.system.SystemCatalog;
import io.sluice.sql.system.SystemFunction;
import io.sluice.sql.system.SystemRelation;
import io.sluice.sql.system.SystemRow;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.ArrayList;
import java.util.List;

/// Binds the relations and functions of `sql.system`, as calls that the coordinator answers.
final class SystemCalls {
  private final Context context;

  SystemCalls(Context context) {
    this.context = context;
  }

  /// The numbers of its rows, under a call for each column. So the planner's pruning and pushing
  /// leave only the values that a query reaches to be computed.
  Plan read(SystemRelation relation) {
    SystemCatalog system = context.system();
    ViewDefinition view = relation.definition();
    List<? extends SystemRow> rows = system.rows(relation);
    Column number = context.ids.newColumn("row", SqlType.INTEGER);
    List<Column> output =
        view.columns().stream()
            .map(each -> context.ids.newColumn(each.name(), each.type()))
            .toList();
    if (rows.isEmpty()) {
      return new Plan.Values(output, List.of());
    }
    List<Plan.Assignment> values = new ArrayList<>();
    for (Column column : output) {
      Object constant = relation.constants().get(column.name());
      Expr value = new Expr.Literal(column.type(), constant);
      if (constant == null) {
        FunctionId id = Intrinsics.suppliedId(view.name() + "." + column.name(), List.of());
        context.catalog.supply(
            id,
            row ->
                row[0] instanceof Long index
                    ? system.box(
                        column.type(), rows.get(index.intValue()).get(column.name(), system))
                    : null);
        value =
            Intrinsics.ofSystemView(
                view.schema() + "." + view.name(),
                new Expr.Call(
                    id, List.of(number.ref()), column.type(), Volatility.STABLE, Position.NONE));
      }
      values.add(new Plan.Assignment(column, value));
    }
    return new Plan.Project(new Plan.Series(number, 0, rows.size() - 1, 1), List.copyOf(values));
  }

  /// For a name that [SystemFunction#named] knows. A set is marked as [SetCalls] does.
  Expr call(String name, List<Operand> arguments, int offset) {
    List<SystemFunction> overloads = SystemFunction.named(name);
    List<Signature> signatures = overloads.stream().map(SystemFunction::signature).toList();
    Overloads.Match match = context.overloads.function(name, signatures, arguments, offset);
    Expr value =
        apply(
            overloads.get(signatures.indexOf(match.signature())), match.arguments(), false, offset);
    return match.signature().kind() == FunctionKind.SET
        ? SetCalls.call(context, "unnest", List.of(new Operand(value, offset)), offset)
        : value;
  }

  /// Turns `text` or an `oid` into a type that names it.
  Expr name(Expr input, SqlType type, boolean isWritten, int offset) {
    SystemFunction cast =
        SystemFunction.named(SystemFunction.castTo(type.kind())).stream()
            .filter(each -> each.signature().id().parameters().contains(input.type().kind()))
            .findFirst()
            .orElseThrow();
    return apply(cast, List.of(input), isWritten, offset);
  }

  /// A call of constants is made at once. If that fails it stays, since no row may reach it.
  private Expr apply(
      SystemFunction function, List<Expr> arguments, boolean failsAtOnce, int offset) {
    Signature signature = function.signature();
    Computation computation = function.over(context.system());
    List<Expr> folded = arguments.stream().map(context.casts::fold).toList();
    if (signature.volatility() == Volatility.VOLATILE) {
      context.volatileCalls++;
    } else if (folded.stream().allMatch(Expr.Literal.class::isInstance)) {
      try {
        return new Expr.Literal(
            function.computedType(),
            computation.apply(
                folded.stream().map(each -> ((Expr.Literal) each).value()).toArray()));
      } catch (SluiceException error) {
        if (failsAtOnce) {
          throw error.at(offset);
        }
      }
    }
    FunctionId id = Intrinsics.suppliedId(signature.id().name(), signature.id().parameters());
    context.catalog.supply(id, computation);
    return Intrinsics.ofSystemFunction(
        new Expr.Call(
            id, folded, function.computedType(), signature.volatility(), new Position(offset)));
  }
}
