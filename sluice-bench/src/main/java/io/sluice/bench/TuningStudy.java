package io.sluice.bench;

import java.util.List;
import java.util.stream.Stream;

/// Each problem untuned, tuned by hand, and with the automatic step off, on eight nodes.
record TuningStudy(Laboratory lab) implements Study {
  private static final int NODES = 8;
  private static final String TPCH = "tpch";

  TuningStudy {
    lab = lab.forNodes(NODES);
  }

  @Override
  public List<String> parts() {
    return Stream.concat(
            new TuningWorkload(lab.scale()).cases().stream().map(Case::name), Stream.of(TPCH))
        .toList();
  }

  @Override
  public void run(List<String> parts) {
    if (!parts.equals(List.of(TPCH))) {
      compareRemedies(parts);
    }
    if (parts.contains(TPCH)) {
      measureOverhead();
    }
  }

  private void compareRemedies(List<String> names) {
    TuningWorkload workload = new TuningWorkload(lab.scale());
    try (Engine sluice = lab.process(workload, NODES);
        Engine oracle = lab.oracle(workload)) {
      Report.Table table =
          lab.report()
              .table(
                  "Tuning on eight nodes",
                  "Problem",
                  "Form",
                  "Time, ms",
                  "Untuned over this",
                  "Busiest node's rows",
                  "Over the mean",
                  "Its CPU time, ms",
                  "Bytes moved");
      for (TuningWorkload.Problem problem : workload.problems()) {
        if (names.contains(problem.untuned().name())) {
          List<Benchmark.Turn> turns =
              List.of(
                  new Benchmark.Turn("untuned", sluice, problem.untuned(), true),
                  new Benchmark.Turn(
                      problem.keepsAnswer() ? "by hand" : "by hand, another answer",
                      sluice,
                      problem.byHand(),
                      problem.keepsAnswer()),
                  new Benchmark.Turn(
                      "automation off",
                      sluice,
                      problem.untuned().with(problem.automation(), "off"),
                      true));
          double[] millis = lab.time(turns, oracle);
          for (int i = 0; i < turns.size(); i++) {
            Analysis plan = Analysis.of(sluice, turns.get(i).variant());
            table.row(
                problem.untuned().name(),
                turns.get(i).title(),
                millis[i],
                millis[0] / millis[i],
                plan.busiestRows(),
                plan.imbalance(NODES),
                plan.busiestCpuTime(),
                plan.bytesSent());
          }
        }
      }
    }
  }

  /// Runtime filters help TPC-H, and so could hide what the other steps cost.
  private void measureOverhead() {
    Workload tpch = new TpchWorkload(lab.scale());
    try (Engine sluice = lab.process(tpch, NODES);
        Engine oracle = lab.oracle(tpch)) {
      lab.compare(
          "What automation costs TPC-H on eight nodes",
          tpch.cases(),
          List.of(
              new Laboratory.Side("On", sluice),
              new Laboratory.Side("Only runtime filters", sluice, TuningStudy::withOnlyFilters),
              new Laboratory.Side(
                  "All off",
                  sluice,
                  query -> withOnlyFilters(query).with("enable_runtime_filter", "off"))),
          oracle);
    }
  }

  private static Case withOnlyFilters(Case query) {
    return query
        .with("skew_option", "off")
        .with("enable_adaptive_stream", "off")
        .with("enable_ranged_window", "off")
        .with("enable_function_cache", "off");
  }
}
