package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.function.Intrinsics;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/// Binds the bodies of SQL functions. A body is like a subquery, in whose outer query each
/// parameter is a column.
final class FunctionBodies {
  /// A function's one value, in terms of its parameters.
  record Template(List<Column> parameters, Expr value) {}

  private final Context context;
  private final Set<RelationName> open = new HashSet<>();

  FunctionBodies(Context context) {
    this.context = context;
  }

  /// For arguments of these types, which may have modifiers.
  List<Column> parameters(FunctionDefinition function, List<SqlType> types) {
    List<Column> columns = new ArrayList<>();
    for (FunctionDefinition.Parameter parameter : function.parameters()) {
      String name = parameter.name().isEmpty() ? "$" + (columns.size() + 1) : parameter.name();
      columns.add(context.ids.newColumn(name, types.get(columns.size())));
    }
    return columns;
  }

  /// The value of a function of one column. That of a set is an array.
  Template template(FunctionDefinition function, List<SqlType> types, int offset) {
    List<Column> parameters = parameters(function, types);
    Plan rows = query(function, parameters, Map.of(), offset);
    Expr value;
    if (function.returnsSet()) {
      Plan collected = SubqueryBinder.collect(context, rows, offset);
      value = new Expr.ScalarSubquery(collected, new Position(offset));
    } else if (rows instanceof Plan.Project(Plan.Project(Plan.Values from, var inner), var outer)
        && from.equals(Rows.single().plan())) {
      Plan.Assignment only = inner.getFirst();
      value = Exprs.substitute(outer.getFirst().value(), Map.of(only.column(), only.value()));
      value = inner.size() == 1 ? value : firstValue(rows, offset);
    } else {
      value = firstValue(rows, offset);
    }
    if (skipsNulls(function)) {
      Expr.When called = new Expr.When(noneIsNull(parameters), value);
      value = new Expr.Case(List.of(called), new Expr.Literal(value.type(), null));
    }
    if (!function.traits().isShippable()) {
      boolean isPlain = !Exprs.anyMatch(value, Expr.Subquery.class::isInstance);
      value =
          Intrinsics.onCoordinator(
              isPlain ? value : new Confinement(context.ids, function).of(value), function);
    }
    return new Template(parameters, value);
  }

  /// What a function gives in `FROM`.
  ///
  /// @param constants the arguments that are known, with which a limit or a series plans better
  Plan rows(
      FunctionDefinition function,
      List<Column> parameters,
      Map<Column, Expr> constants,
      int offset) {
    Plan rows = query(function, parameters, constants, offset);
    if (skipsNulls(function)) {
      rows = new Plan.Filter(rows, Exprs.substitute(noneIsNull(parameters), constants));
    }
    if (!function.returnsSet()) {
      Plan first = new Plan.Limit(rows, 1, 0);
      rows = new Plan.Join(JoinKind.LEFT, Rows.single().plan(), first, List.of(), Expr.TRUE, null);
    }
    return function.traits().isShippable() ? rows : new Confinement(context.ids, function).of(rows);
  }

  /// Checks a new function's body. A standard one's names become the statement's own sources.
  void check(FunctionDefinition function, int offset) {
    List<Column> parameters = parameters(function, function.parameterTypes());
    Supplier<Plan> bind = () -> bind(function, parameters, Map.of(), offset);
    var _ =
        function.form() == FunctionDefinition.Form.STANDARD
            ? bind.get()
            : context.views.within(function, bind);
  }

  private static Expr firstValue(Plan rows, int offset) {
    return new Expr.ScalarSubquery(new Plan.Limit(rows, 1, 0), new Position(offset));
  }

  private static boolean skipsNulls(FunctionDefinition function) {
    return function.traits().isStrict() && !function.parameters().isEmpty();
  }

  private static Expr noneIsNull(List<Column> parameters) {
    return Exprs.and(
        parameters.stream().<Expr>map(each -> new Expr.Not(new Expr.IsNull(each.ref()))).toList());
  }

  private Plan query(
      FunctionDefinition function,
      List<Column> parameters,
      Map<Column, Expr> constants,
      int offset) {
    return context.views.within(function, () -> bind(function, parameters, constants, offset));
  }

  /// The plan puts out exactly the function's columns, and calls no other SQL function.
  private Plan bind(
      FunctionDefinition function,
      List<Column> parameters,
      Map<Column, Expr> constants,
      int offset) {
    if (!open.add(function.fullName())) {
      throw Errors.unsupported(offset, "the recursive function " + function.signature())
          .hint("WITH RECURSIVE may do the same.");
    }
    context.nesting.enter(1, offset);
    try {
      if (!(Parser.functionBody(context.nodeIds.notice(function.body()), offset)
              instanceof Command.Run(Query query))
          || QueryBinder.insertOf(query) != null) {
        throw Errors.unsupported(offset, "a function whose body is not a SELECT");
      }
      Scope scope = Scope.ofFunction(context, function.name(), parameters, constants);
      Plan plan = context.apart(() -> new QueryBinder(context).bind(query, scope).plan());
      return context.inliner.inline(converted(function, plan, offset));
    } catch (SluiceException error) {
      throw error.report().context() == null
          ? error.context("SQL function " + function.signature())
          : error;
    } finally {
      context.nesting.leave(1);
      open.remove(function.fullName());
    }
  }

  private Plan converted(FunctionDefinition function, Plan plan, int offset) {
    List<Column> found = plan.output();
    List<ColumnDefinition> declared = function.columns();
    if (found.size() != declared.size()) {
      throw mismatch(function, found, offset);
    }
    List<Plan.Assignment> results = new ArrayList<>();
    for (ColumnDefinition column : declared) {
      Operand value = new Operand(found.get(results.size()).ref(), offset);
      if (!Coercion.ASSIGNMENT.allows(value.type(), column.type())) {
        throw mismatch(function, found, offset);
      }
      // A numeric keeps its scale, which is faster to compute with and shows the same digits.
      Expr result =
          value.kind() == TypeKind.NUMERIC && column.type().kind() == TypeKind.NUMERIC
              ? value.expr()
              : context.casts.convert(value, column.type());
      String name = column.name().isEmpty() ? function.name() : column.name();
      results.add(new Plan.Assignment(context.ids.newColumn(name, result.type()), result));
    }
    return new Plan.Project(plan, List.copyOf(results));
  }

  private static SluiceException mismatch(
      FunctionDefinition function, List<Column> found, int offset) {
    return Errors.at(
        offset,
        SqlState.INVALID_FUNCTION_DEFINITION,
        "return type mismatch: the function is declared to return %s, but its query gives %s",
        FunctionDefinition.signature(
            "", function.columns().stream().map(ColumnDefinition::type).toList()),
        FunctionDefinition.signature("", Column.types(found)));
  }
}
