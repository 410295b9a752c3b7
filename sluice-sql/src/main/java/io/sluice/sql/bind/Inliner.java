package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Position;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.SequenceCalls;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Replaces the calls of SQL functions by their bodies.
///
/// Until its statement is bound a call stays a call, so that it matches a group key that is written
/// alike, and may have aggregates in its arguments.
final class Inliner {
  /// A larger argument is computed once rather than copied, so that nested calls do not double.
  private static final int MAX_COPIED_SIZE = 32;

  private record Use(FunctionDefinition function, List<SqlType> argumentTypes) {}

  /// A function for arguments of certain types.
  private static final class Instance {
    final Use use;
    final FunctionId id;
    final FunctionBodies.Template template;
    final Footprint footprint;
    boolean isTemplateUsed;

    Instance(Use use, FunctionId id, FunctionBodies.Template template, Footprint footprint) {
      this.use = use;
      this.id = id;
      this.template = template;
      this.footprint = footprint;
    }
  }

  private final Context context;
  private final Map<Use, Instance> byUse = new HashMap<>();
  private final Map<FunctionId, Instance> byId = new HashMap<>();
  private long variableCount;

  Inliner(Context context) {
    this.context = context;
  }

  /// It is as volatile as its body really is, and never constant before it is inlined.
  Expr.Call call(FunctionDefinition function, List<Expr> arguments, int offset) {
    Use use = new Use(function, arguments.stream().map(Expr::type).toList());
    Instance instance = byUse.get(use);
    if (instance == null) {
      FunctionBodies.Template template =
          context.bodies.template(function, use.argumentTypes, offset);
      FunctionId id = new FunctionId("SQL function " + byId.size(), List.of());
      instance = new Instance(use, id, template, measure(template.value(), offset));
      byUse.put(use, instance);
      byId.put(id, instance);
    }
    return new Expr.Call(
        instance.id,
        arguments,
        instance.template.value().type(),
        instance.footprint.isVolatile ? Volatility.VOLATILE : Volatility.STABLE,
        new Position(offset));
  }

  boolean becomesSubquery(Expr expr) {
    Instance instance = expr instanceof Expr.Call call ? byId.get(call.function()) : null;
    return instance != null && instance.footprint.hasSubquery;
  }

  /// Whether the value calls a sequence, itself or in a function's body.
  boolean callsSequence(Expr value) {
    return Exprs.anyMatch(
        value,
        part -> {
          Instance instance = part instanceof Expr.Call call ? byId.get(call.function()) : null;
          return instance == null
              ? SequenceCalls.isCall(part)
              : instance.footprint.isVolatile && callsSequence(instance.template.value());
        });
  }

  /// A number for [Intrinsics#let].
  long newVariable() {
    return variableCount++;
  }

  Plan inline(Plan plan) {
    if (byId.isEmpty()) {
      return plan;
    }
    Plan node = Plans.mapInputs(plan, this::inline);
    Place place = new Place(node);
    Plan inlined = BoundPlans.mapExprs(node, place::inline);
    return place.inputs.equals(node.inputs()) ? inlined : Plans.withInputs(inlined, place.inputs);
  }

  /// For a value that is computed once.
  Expr inline(Expr expr) {
    return byId.isEmpty() ? expr : new Place(Rows.single().plan()).inline(expr);
  }

  private Footprint measure(Expr expr, int offset) {
    return new Footprint(expr, context.nesting, offset);
  }

  /// The expressions of one node.
  private final class Place {
    final List<Plan> inputs;
    private int subqueries;

    Place(Plan node) {
      inputs = new ArrayList<>(node.inputs());
    }

    Expr inline(Expr original) {
      Expr expr =
          BoundPlans.mapQuery(Exprs.mapChildren(original, this::inline), Inliner.this::inline);
      if (!(expr instanceof Expr.Call call) || !byId.containsKey(call.function())) {
        return expr;
      }
      Instance instance = requireNonNull(byId.get(call.function()));
      int offset = call.position().offset();
      List<Footprint> footprints = new ArrayList<>();
      call.arguments().forEach(argument -> footprints.add(measure(argument, offset)));
      Expr body =
          instance.footprint.hasSubquery
              ? inlineQuery(instance, call, footprints)
              : inlineValue(instance, call, footprints);
      context.grow(measure(body, offset).size, offset);
      return body;
    }

    private Expr inlineValue(Instance instance, Expr.Call call, List<Footprint> arguments) {
      List<Column> parameters = instance.template.parameters();
      BitSet bound = new BitSet();
      for (int i = 0; i < parameters.size(); i++) {
        Footprint argument = arguments.get(i);
        bound.set(
            i,
            instance.footprint.reads(parameters.get(i)) > 1
                && (!argument.mayBeCopied() || argument.size > MAX_COPIED_SIZE));
      }
      boolean hasLet = instance.footprint.hasLet || !bound.isEmpty();
      Map<Column, Expr> values = new HashMap<>();
      for (int i = 0; i < parameters.size(); i++) {
        Column parameter = parameters.get(i);
        if (hasLet && arguments.get(i).hasSubquery) {
          bound.set(i);
        }
        values.put(
            parameter,
            bound.get(i)
                ? Intrinsics.variable(variableCount + i, parameter.type())
                : call.arguments().get(i));
      }
      Expr body = Exprs.substitute(instance.template.value(), values);
      for (int i = parameters.size() - 1; i >= 0; i--) {
        if (bound.get(i)) {
          body = Intrinsics.let(variableCount + i, call.arguments().get(i), body);
        }
      }
      variableCount += parameters.size();
      return body;
    }

    /// Arguments that cannot be copied make it `(SELECT body FROM (SELECT arguments))`.
    private Expr inlineQuery(Instance instance, Expr.Call call, List<Footprint> arguments) {
      int offset = call.position().offset();
      if (!inputs.isEmpty()) {
        context.nesting.reach(++subqueries, offset);
      }
      // No plan may stand in a statement twice.
      FunctionBodies.Template template =
          instance.isTemplateUsed
              ? context.bodies.template(instance.use.function, instance.use.argumentTypes, offset)
              : instance.template;
      instance.isTemplateUsed = true;
      Map<Column, Expr> copied = new HashMap<>();
      List<Plan.Assignment> computed = new ArrayList<>();
      boolean isVolatile = instance.footprint.isVolatile;
      for (int i = 0; i < arguments.size(); i++) {
        Column parameter = template.parameters().get(i);
        Footprint argument = arguments.get(i);
        isVolatile |= argument.isVolatile;
        if (argument.mayBeCopied() && argument.size <= MAX_COPIED_SIZE) {
          copied.put(parameter, call.arguments().get(i));
        } else {
          computed.add(new Plan.Assignment(parameter, call.arguments().get(i)));
        }
      }
      Expr body =
          ColumnReads.replace(template.value(), ref -> copied.getOrDefault(ref.column(), ref));
      if (isVolatile) {
        computed.addAll(anchors());
      }
      if (computed.isEmpty() && !isVolatile) {
        return body;
      }
      Plan row = new Plan.Project(Rows.single().plan(), List.copyOf(computed));
      Column result = context.ids.newColumn(instance.use.function.name(), body.type());
      return new Expr.ScalarSubquery(
          new Plan.Project(row, List.of(new Plan.Assignment(result, body))), call.position());
    }

    /// A volatile subquery runs again for each row only if it reads something of that row.
    private List<Plan.Assignment> anchors() {
      List<Plan.Assignment> anchors = new ArrayList<>();
      for (int i = 0; i < inputs.size(); i++) {
        Plan input = inputs.get(i);
        if (input.equals(Rows.single().plan())) {
          continue;
        }
        if (input.output().isEmpty()) {
          Column mark = context.ids.newColumn("row", SqlType.BOOLEAN);
          inputs.set(i, new Plan.Project(input, List.of(new Plan.Assignment(mark, Expr.TRUE))));
        }
        Column read = inputs.get(i).output().getFirst();
        anchors.add(new Plan.Assignment(context.ids.newColumn("row", read.type()), read.ref()));
      }
      return anchors;
    }
  }
}
