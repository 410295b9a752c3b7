package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Category;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Literals;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Binds the expressions of one clause.
final class ExpressionBinder {
  private final Context context;
  private final Scope scope;
  private final Clause clause;
  private final CallBinder calls;
  private final OutputNames names = new OutputNames();

  /// Subqueries and shared values, each of which becomes one more level of the plan.
  private int addedLevels;

  ExpressionBinder(Context context, Scope scope, Clause clause) {
    this(context, scope, clause, null);
  }

  /// @param aggregation where aggregates go, if the clause allows them
  ExpressionBinder(Context context, Scope scope, Clause clause, @Nullable Aggregation aggregation) {
    this.context = context;
    this.scope = scope;
    this.clause = clause;
    this.calls = new CallBinder(context, scope, clause, aggregation);
  }

  Operand bind(Expression expression) {
    int offset = expression.offset();
    context.grow(1, offset);
    context.nesting.enter(1, offset);
    Expr expr = dispatch(expression);
    context.nesting.leave(1);
    return new Operand(expr, offset);
  }

  List<Operand> bindAll(List<Expression> expressions) {
    List<Operand> operands = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      operands.add(bind(expression));
    }
    return operands;
  }

  Expr condition(Expression expression, String construct) {
    return context.casts.require(bind(expression), SqlType.BOOLEAN, construct);
  }

  /// The value of an expression that must be constant.
  Expr.Literal constant(Expr expr, int offset) {
    return Errors.placing(offset, () -> context.casts.evaluate(expr))
        .orElseThrow(
            () ->
                Errors.unsupported(
                    offset, "a value that is not constant in " + clause.description()));
  }

  /// The expression must have been bound here.
  String outputName(Expression expression) {
    return names.of(expression);
  }

  private Expr dispatch(Expression expression) {
    int offset = expression.offset();
    return switch (expression) {
      case Expression.Numeral numeral -> Literals.numeral(numeral.text(), offset);
      case Expression.Text text -> new Expr.Literal(SqlType.UNKNOWN, text.value());
      case Expression.Truth truth -> truth.value() ? Expr.TRUE : Expr.FALSE;
      case Expression.Null _ -> new Expr.Literal(SqlType.UNKNOWN, null);
      case Expression.Parameter parameter -> parameter(parameter.number(), offset);
      case Expression.Reference reference -> scope.resolve(reference.parts());
      case Expression.Prefix prefix -> prefix(prefix);
      case Expression.Infix infix -> infix(infix);
      case Expression.And and -> new Expr.And(conditions(and.terms(), "AND"));
      case Expression.Or or -> new Expr.Or(conditions(or.terms(), "OR"));
      case Expression.Not not -> not(condition(not.operand(), "NOT"));
      case Expression.IsNull test -> new Expr.IsNull(context.casts.known(bind(test.operand())));
      case Expression.IsTruth test -> isTruth(test);
      case Expression.Between between -> between(between);
      case Expression.In in -> in(in);
      case Expression.Quantified quantified -> quantified(quantified);
      case Expression.Subquery subquery -> scalar(subquery);
      case Expression.Exists exists -> exists(exists);
      case Expression.Case choice -> choice(choice);
      case Expression.Cast cast -> cast(cast);
      case Expression.Call call -> calls.bind(call, this);
      case Expression.Default _ ->
          throw Errors.at(offset, SqlState.SYNTAX_ERROR, "DEFAULT is not allowed in this context");
      case Expression.Star _ -> throw Errors.unsupported(offset, "a whole row as a value");
      case Expression.Row _ -> throw Errors.unsupported(offset, "a row constructor");
      case Expression.Named _ -> throw Errors.unsupported(offset, "a named argument");
    };
  }

  private Expr cast(Expression.Cast cast) {
    Expr result =
        context.casts.explicit(bind(cast.operand()), TypeNames.resolve(cast.type()), cast.offset());
    context.declaredModifiers.noteCast(result);
    return result;
  }

  private Expr parameter(int number, int offset) {
    if (number > context.parameters.size()) {
      throw Errors.at(offset, SqlState.UNDEFINED_PARAMETER, "there is no parameter $%s", number);
    }
    return context.parameters.get(number - 1);
  }

  private List<Expr> conditions(List<Expression> terms, String construct) {
    List<Expr> conditions = new ArrayList<>(terms.size());
    for (Expression term : terms) {
      conditions.add(condition(term, construct));
    }
    return List.copyOf(conditions);
  }

  private static Expr not(Expr condition) {
    return condition instanceof Expr.Compare(var operator, var left, var right)
            && operator == Comparison.DISTINCT
        ? new Expr.Compare(Comparison.NOT_DISTINCT, left, right)
        : new Expr.Not(condition);
  }

  private Expr prefix(Expression.Prefix prefix) {
    Operand operand = bind(prefix.operand());
    if (prefix.symbol().equals("+") && Category.of(operand.kind()) == Category.NUMBER) {
      return operand.expr();
    }
    return context.overloads.operator(prefix.symbol(), List.of(operand), prefix.offset()).call();
  }

  private Expr infix(Expression.Infix infix) {
    Operand left = bind(infix.left());
    Operand right = bind(infix.right());
    Optional<Comparison> comparison = Comparisons.ofSymbol(infix.symbol());
    return comparison.isPresent()
        ? context.comparisons.compare(comparison.get(), left, right, infix.offset())
        : context.overloads.operator(infix.symbol(), List.of(left, right), infix.offset()).call();
  }

  private Expr isTruth(Expression.IsTruth test) {
    Boolean truth = test.truth();
    Expr operand =
        condition(test.operand(), truth == null ? "IS UNKNOWN" : truth ? "IS TRUE" : "IS FALSE");
    return truth == null
        ? new Expr.IsNull(operand)
        : new Expr.Compare(Comparison.NOT_DISTINCT, operand, truth ? Expr.TRUE : Expr.FALSE);
  }

  private Expr between(Expression.Between between) {
    Supplier<Operand> value = reusable(between.value());
    int offset = between.offset();
    if (!between.isSymmetric()) {
      return within(value, bind(between.low()), bind(between.high()), offset);
    }
    Supplier<Operand> low = reusable(between.low());
    Supplier<Operand> high = reusable(between.high());
    return new Expr.Or(
        List.of(
            within(value, low.get(), high.get(), offset),
            within(value, high.get(), low.get(), offset)));
  }

  private Expr within(Supplier<Operand> value, Operand low, Operand high, int offset) {
    return new Expr.And(
        List.of(
            context.comparisons.compare(Comparison.GREATER_OR_EQUAL, value.get(), low, offset),
            context.comparisons.compare(Comparison.LESS_OR_EQUAL, value.get(), high, offset)));
  }

  private Expr in(Expression.In in) {
    Comparisons comparisons = context.comparisons;
    Operand value = bind(in.value());
    List<Operand> constants = new ArrayList<>();
    List<Operand> varying = new ArrayList<>();
    for (Expression written : in.candidates()) {
      int uses = scope.uses().size();
      Operand candidate = bind(written);
      (scope.uses().size() == uses ? constants : varying).add(candidate);
    }
    List<List<Operand>> groups =
        comparisons.groupCandidates(value, constants, varying, in.offset());
    if (groups.size() == 1) {
      return comparisons.inList(value, groups.getFirst(), in.offset());
    }
    Supplier<Operand> repeated = reusable(in.value());
    return new Expr.Or(
        groups.stream()
            .map(group -> comparisons.inList(repeated.get(), group, in.offset()))
            .toList());
  }

  private Expr choice(Expression.Case choice) {
    Supplier<Operand> subject = choice.operand() == null ? null : reusable(choice.operand());
    List<Expr> tests = new ArrayList<>();
    List<Operand> results = new ArrayList<>();
    for (Expression.When branch : choice.branches()) {
      Expression test = branch.test();
      tests.add(
          subject == null
              ? condition(test, "CASE/WHEN")
              : context.comparisons.compare(
                  Comparison.EQUAL, subject.get(), bind(test), test.offset()));
      results.add(bind(branch.result()));
    }
    // PostgreSQL gives ELSE the first say in the common type.
    results.addFirst(bind(choice.otherwise()));
    List<Expr> typed = context.commonType.unify("CASE", results);
    List<Expr.When> branches = new ArrayList<>();
    for (int i = 0; i < tests.size(); i++) {
      branches.add(new Expr.When(tests.get(i), typed.get(i + 1)));
    }
    return new Expr.Case(List.copyOf(branches), typed.getFirst());
  }

  /// Binds an operand that its construct reads more than once. Each use has the same value, and no
  /// two share a subquery's plan.
  Supplier<Operand> reusable(Expression expression) {
    int offset = expression.offset();
    int subqueries = context.subqueries;
    int volatileCalls = context.volatileCalls;
    long sizeBefore = context.size;
    Operand bound = bind(expression);
    long size = context.size - sizeBefore;
    boolean isVolatile = context.volatileCalls > volatileCalls;
    if (!isVolatile && context.subqueries > subqueries) {
      Deque<Operand> unused = new ArrayDeque<>(List.of(bound));
      return () -> unused.isEmpty() ? bind(expression) : unused.remove();
    }
    Operand shared = isVolatile ? bound.with(share(bound)) : bound;
    return () -> {
      context.grow(size, offset);
      return shared;
    };
  }

  private Expr share(Operand value) {
    if (clause == Clause.JOIN) {
      throw Errors.unsupported(
          value.offset(), "a volatile operand of BETWEEN, CASE or NULLIF in a join condition");
    }
    return markVolatileParts(value.expr(), value.offset());
  }

  /// The rest of the value stays in place, where only the rows that reach it can make it fail.
  private Expr markVolatileParts(Expr expr, int offset) {
    if (SharedValues.isMarked(expr)) {
      return expr;
    }
    if (expr instanceof Expr.Subquery
        || (expr instanceof Expr.Call call && call.volatility() == Volatility.VOLATILE)) {
      addLevel(offset);
      return context.sharedValues.mark(expr);
    }
    return Exprs.mapChildren(expr, child -> markVolatileParts(child, offset));
  }

  private void addLevel(int offset) {
    // Each row of VALUES gets a plan of its own.
    if (clause != Clause.VALUES) {
      context.nesting.reach(++addedLevels, offset);
    }
  }

  private Expr scalar(Expression.Subquery subquery) {
    int firstUse = scope.uses().size();
    BoundQuery query = oneColumn(subquery.query(), subquery.offset());
    names.noteSubquery(subquery, query.names().getFirst());
    scope.noteSubquery(query.plan(), firstUse);
    return new Expr.ScalarSubquery(query.plan(), new Position(subquery.offset()));
  }

  private Expr exists(Expression.Exists exists) {
    int firstUse = scope.uses().size();
    Plan plan = subquery(exists.query(), exists.offset()).plan();
    scope.noteSubquery(plan, firstUse);
    return new Expr.Exists(plan, new Position(exists.offset()));
  }

  private Expr quantified(Expression.Quantified test) {
    int offset = test.offset();
    Comparison operator =
        Comparisons.ofSymbol(test.symbol())
            .orElseThrow(() -> Errors.unsupported(offset, "ANY or ALL with " + test.symbol()));
    Operand value = bind(test.value());
    int firstUse = scope.uses().size();
    BoundQuery query = oneColumn(test.query(), offset);
    Operand column = new Operand(query.plan().output().getFirst().ref(), offset);
    List<Expr> sides = context.comparisons.unify(operator, value, column, offset);
    Plan plan = Projection.of(context, query.plan(), List.of(sides.getLast()), query.names());
    scope.noteSubquery(plan, firstUse);
    Expr any =
        new Expr.AnySubquery(
            sides.getFirst(),
            test.isAll() ? operator.negated() : operator,
            plan,
            new Position(offset));
    return test.isAll() ? new Expr.Not(any) : any;
  }

  private BoundQuery oneColumn(Query query, int offset) {
    BoundQuery bound = subquery(query, offset);
    if (bound.names().size() != 1) {
      throw Errors.at(offset, SqlState.SYNTAX_ERROR, "subquery must return only one column");
    }
    return bound;
  }

  private BoundQuery subquery(Query query, int offset) {
    context.subqueries++;
    addLevel(offset);
    return new QueryBinder(context).bind(query, scope);
  }
}
