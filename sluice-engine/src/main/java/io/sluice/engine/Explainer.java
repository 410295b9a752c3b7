package io.sluice.engine;

import io.sluice.engine.catalog.Snapshot;
import io.sluice.engine.node.Message;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Statement;
import io.sluice.plan.explain.Diagnoses;
import io.sluice.plan.explain.Estimate;
import io.sluice.plan.explain.Explanation;
import io.sluice.plan.explain.OperatorProfile;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.estimate.Estimator;
import java.util.List;

/// Carries out `EXPLAIN`.
record Explainer(PlanRunner runner, StatementScope scope) {
  static final String COLUMN = "QUERY PLAN";

  Result explain(Statement.Explain explain) {
    Statement.Run statement = explain.statement();
    PlacedPlan placed = runner.plan(statement.plan(), statement.hints());
    long planningNanos = scope.elapsedNanos();
    List<Estimate> estimates = estimates(placed, scope.snapshot(), statement.hints());
    Explanation explanation =
        new Explanation(
            placed,
            scope.roster().members(),
            estimates,
            explain.analyze() ? analyze(statement, placed, estimates, planningNanos) : null,
            new Explanation.Options(
                explain.verbose(), explain.costs(), explain.timing(), explain.summary()));
    scope.logged().planned(explanation);
    return FinishedResult.ofLines(
        "EXPLAIN",
        COLUMN,
        switch (explain.format()) {
          case TEXT -> explanation.text();
          case JSON -> List.of(explanation.json());
          case HTML -> List.of(explanation.html());
        });
  }

  static List<Estimate> estimates(PlacedPlan placed, Snapshot snapshot, Hints hints) {
    Estimator estimator = new Estimator(placed.plan(), snapshot, hints);
    return Plans.preorder(placed.plan()).stream()
        .map(node -> new Estimate(estimator.rows(node), estimator.rowBytes(node)))
        .toList();
  }

  /// Runs the plan into its real sink, and throws a query's rows away.
  private Explanation.Run analyze(
      Statement.Run statement, PlacedPlan plan, List<Estimate> estimates, long planningNanos) {
    long startNanos = scope.elapsedNanos();
    runner.requireAllowed(statement);
    runner.execute(plan, statement.edits(), true);
    for (boolean hasMore = plan.plan() instanceof Plan.Output; hasMore; ) {
      hasMore = scope.fetch() != null;
    }
    long executionNanos = scope.elapsedNanos() - startNanos;
    List<Message.Usage> usages = scope.finishQuery();
    List<OperatorProfile> profiles =
        usages.stream().flatMap(usage -> usage.profiles().stream()).toList();
    return new Explanation.Run(
        profiles,
        planningNanos,
        executionNanos,
        Message.Usage.total(usages).peakBytes(),
        Diagnoses.of(
            plan,
            scope.roster().members(),
            profiles,
            estimates,
            scope.snapshot(),
            scope.settings().tuning(scope.roster().nodeCount()),
            statement.hints(),
            QueryResources.isWorkMemLow(scope.settings())));
  }
}
