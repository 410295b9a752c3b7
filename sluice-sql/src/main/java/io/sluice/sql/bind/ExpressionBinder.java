package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Collations;
import io.sluice.sql.type.IntervalQualifier;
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
  private final boolean mayBeGrouped;
  private final CallBinder calls;
  private final LocalValues locals;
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
    this.mayBeGrouped = aggregation != null || clause == Clause.GROUP_BY;
    this.calls = new CallBinder(context, scope, clause, aggregation);
    this.locals = new LocalValues(context);
  }

  Operand bind(Expression expression) {
    int offset = expression.offset();
    context.grow(1, offset);
    context.nesting.enter(1, offset);
    int earlierLocals = locals.count();
    Expr expr = dispatch(expression);
    if (locals.count() > earlierLocals) {
      expr = locals.finish(expr, earlierLocals);
      if (clause == Clause.JOIN && Exprs.anyMatch(expr, SharedValues::isMarked)) {
        throw Errors.unsupported(
            offset,
            "a subquery and a volatile operand in one BETWEEN, CASE or NULLIF of a join condition");
      }
    }
    context.nesting.leave(1);
    return new Operand(expr, offset);
  }

  /// A value to sort or group by, which may be a row.
  Operand bindKey(Expression expression) {
    return bind(rows().asKey(expression));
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
    return Errors.placing(offset, () -> context.casts.evaluate(context.inliner.inline(expr)))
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
      case Expression.Reference reference -> reference(reference);
      case Expression.Prefix prefix ->
          context.operators.prefix(prefix.symbol(), bind(prefix.operand()), offset);
      case Expression.Infix infix ->
          withoutAsciiCase(infix.symbol(), offset, () -> predicates().infix(infix));
      case Expression.And and -> new Expr.And(conditions(and.terms(), "AND"));
      case Expression.Or or -> new Expr.Or(conditions(or.terms(), "OR"));
      case Expression.Not not -> not(condition(not.operand(), "NOT"));
      case Expression.IsNull test -> predicates().isNull(test);
      case Expression.IsTruth test -> isTruth(test);
      case Expression.Between between -> predicates().between(between);
      case Expression.In in -> predicates().in(in);
      case Expression.Quantified quantified ->
          withoutAsciiCase(quantified.symbol(), offset, () -> subqueries().quantified(quantified));
      case Expression.QuantifiedArray quantified ->
          withoutAsciiCase(quantified.symbol(), offset, () -> arrays().quantified(quantified));
      case Expression.ArrayOf array -> arrays().of(array);
      case Expression.ArrayQuery array -> subqueries().array(array);
      case Expression.Subscript subscript -> arrays().element(subscript);
      case Expression.Slice slice -> arrays().slice(slice);
      case Expression.Field field -> field(field);
      case Expression.Collate collate -> collate(collate);
      case Expression.Subquery subquery -> subqueries().scalar(subquery);
      case Expression.Exists exists -> subqueries().exists(exists);
      case Expression.Case choice -> choice(choice);
      case Expression.Cast cast -> cast(cast);
      case Expression.Call call when call.name().text().equals("merge_action") -> mergeAction(call);
      case Expression.Call call when rows().isForm(call) -> rows().bindForm(call);
      case Expression.Call call ->
          withoutAsciiCase(
              call.name().text(), offset, () -> calls.bind(rows().rewrite(call), this));
      case Expression.Stored stored -> context.views.within(stored, () -> dispatch(stored.value()));
      case Expression.Default _ ->
          throw Errors.at(offset, SqlState.SYNTAX_ERROR, "DEFAULT is not allowed in this context");
      case Expression.Star _ -> throw Errors.unsupported(offset, "a whole row as a value");
      case Expression.Row _ -> throw Errors.unsupported(offset, "a row as a value");
      case Expression.Named _ -> throw Errors.unsupported(offset, "a named argument");
    };
  }

  private Expr reference(Expression.Reference reference) {
    refuseInDefault("a column reference", reference.offset());
    return scope.resolve(reference.parts());
  }

  /// For a subquery.
  void refuseInDefinition(int offset) {
    refuseInDefault("a subquery", offset);
    if (clause == Clause.CHECK) {
      throw Errors.at(
          offset, SqlState.FEATURE_NOT_SUPPORTED, "cannot use subquery in check constraint");
    }
  }

  private void refuseInDefault(String what, int offset) {
    if (clause == Clause.DEFAULT) {
      throw Errors.at(
          offset, SqlState.FEATURE_NOT_SUPPORTED, "cannot use %s in a DEFAULT expression", what);
    }
  }

  private Expr cast(Expression.Cast cast) {
    int offset = cast.offset();
    if (IntervalQualifier.restricts(cast.type()) && !cast.type().isArray()) {
      return new IntervalQualifier(cast.type(), context.casts, context.overloads)
          .cast(bind(cast.operand()), offset);
    }
    SqlType type = TypeNames.resolve(cast.type());
    Expr result =
        cast.operand() instanceof Expression.ArrayOf array && type.element() != null
            ? arrays().of(array, type.element())
            : context.casts.explicit(
                bind(type.kind().isString() ? rows().asText(cast.operand()) : cast.operand()),
                type,
                offset);
    context.declaredModifiers.noteCast(result);
    return result;
  }

  /// `MERGE` puts the action into the scope of its `RETURNING`, under a name of its own.
  private Expr mergeAction(Expression.Call call) {
    int offset = call.offset();
    SluiceException misplaced =
        Errors.at(
            offset,
            SqlState.SYNTAX_ERROR,
            "merge_action() takes no arguments, and can only be used in the RETURNING list of MERGE");
    if (!call.arguments().isEmpty()) {
      throw misplaced;
    }
    try {
      return scope.resolve(
          List.of(new Name("merge action", true, offset), new Name("name", true, offset)));
    } catch (SluiceException notInScope) {
      throw misplaced.causedBy(notInScope);
    }
  }

  private Expr field(Expression.Field field) {
    if (rows().isRow(field.record())) {
      throw Errors.unsupported(field.offset(), "field selection");
    }
    return new CatalogArrays(context).field(bind(field.record()), field.name());
  }

  private Expr collate(Expression.Collate collate) {
    Operand operand = bind(collate.operand());
    Collations.check(collate.collation(), operand, collate.offset());
    context.asciiCollations += Collations.isAscii(collate.collation()) ? 1 : 0;
    return operand.expr();
  }

  /// Refuses a function or operator that would treat letters otherwise under a `COLLATE "C"` in its
  /// operands, which `bind` binds.
  private Expr withoutAsciiCase(String name, int offset, Supplier<Expr> bind) {
    int before = context.asciiCollations;
    Expr bound = bind.get();
    if (context.asciiCollations > before && Collations.dependsOnCase(name)) {
      throw Errors.unsupported(offset, name + " under the collation \"C\"");
    }
    return bound;
  }

  private Expr parameter(int number, int offset) {
    Optional<Expr> argument = scope.parameter(number);
    if (argument.isPresent()) {
      return argument.get();
    }
    if (context.parameterTypes != null) {
      return context.parameterTypes.use(number);
    }
    if (number > context.parameters.size()) {
      throw Errors.at(offset, SqlState.UNDEFINED_PARAMETER, "there is no parameter $%s", number);
    }
    return context.parameters.get(number - 1);
  }

  PredicateBinder predicates() {
    return new PredicateBinder(context, scope, this);
  }

  SubqueryBinder subqueries() {
    return new SubqueryBinder(context, scope, this, names);
  }

  WholeRows rows() {
    return new WholeRows(context, scope, this);
  }

  private ArrayBinder arrays() {
    return new ArrayBinder(context, this);
  }

  /// One of [CorrelatedTests] is finished at once unless more will be done to it.
  Expr correlated(Expr test) {
    return mayBeGrouped || Exprs.anyMatch(test, SharedValues::isMarked)
        ? test
        : context.correlatedTests.finish(test);
  }

  void countSubquery(int offset) {
    context.subqueries++;
    addLevel(offset);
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

  private Expr isTruth(Expression.IsTruth test) {
    Boolean truth = test.truth();
    Expr operand =
        condition(test.operand(), truth == null ? "IS UNKNOWN" : truth ? "IS TRUE" : "IS FALSE");
    return truth == null
        ? new Expr.IsNull(operand)
        : new Expr.Compare(Comparison.NOT_DISTINCT, operand, truth ? Expr.TRUE : Expr.FALSE);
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
                  Comparison.EQUAL, known(subject.get()), bind(test), test.offset()));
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

  private Operand known(Operand operand) {
    return operand.with(context.casts.known(operand));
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
    Expr marked = markVolatileParts(value.expr(), value.offset());
    locals.add(value.expr(), marked);
    return marked;
  }

  /// The rest of the value stays in place, where only the rows that reach it can make it fail.
  private Expr markVolatileParts(Expr expr, int offset) {
    if (SharedValues.isMarked(expr)) {
      return expr;
    }
    if (expr instanceof Expr.Subquery
        || CorrelatedTests.isUnfinished(expr)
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
}
