package io.sluice.engine;

import io.sluice.engine.node.Message;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Statement;
import io.sluice.plan.explain.Explanation;
import io.sluice.planner.estimate.Estimator;
import java.util.List;

/// Carries out `EXPLAIN`.
record Explainer(PlanRunner runner, StatementScope scope, int nodeCount) {
  Result explain(Statement.Explain explain) {
    PlacedPlan placed = runner.plan(explain.statement().plan(), explain.statement().hints());
    Plan plan = placed.plan();
    Explanation.Run run = explain.analyze() ? analyze(explain.statement(), placed) : null;
    List<Double> estimates = null;
    if (explain.costs()) {
      estimates =
          Plans.preorder(plan).stream().map(new Estimator(plan, scope.snapshot())::rows).toList();
    }
    Explanation explanation = new Explanation(placed, nodeCount, estimates, run);
    return FinishedResult.ofLines(
        "EXPLAIN",
        "QUERY PLAN",
        explain.format() == Statement.ExplainFormat.JSON
            ? List.of(explanation.json())
            : explanation.text());
  }

  /// Runs the plan into its real sink, and throws a query's rows away.
  private Explanation.Run analyze(Statement.Run statement, PlacedPlan plan) {
    long planningNanos = scope.elapsedNanos();
    runner.requireAllowed(statement);
    runner.execute(plan, statement.edits(), true);
    for (boolean hasMore = plan.plan() instanceof Plan.Output; hasMore; ) {
      hasMore = scope.fetch() != null;
    }
    long executionNanos = scope.elapsedNanos() - planningNanos;
    List<Message.Usage> usages = scope.finishQuery();
    return new Explanation.Run(
        usages.stream().flatMap(usage -> usage.profiles().stream()).toList(),
        planningNanos,
        executionNanos,
        usages.stream().mapToLong(Message.Usage::peakBytes).sum());
  }
}
