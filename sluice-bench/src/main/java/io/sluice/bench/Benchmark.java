package io.sluice.bench;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/// Times cases on engines that hold the same tables, and then checks Sluice's answers.
final class Benchmark {
  /// @param warmUpMillis how long Sluice runs a case alone after its first run
  record Method(int threads, int warmUpMillis, int runs, boolean printsPlans) {}

  /// @param isChecked whether it is Sluice's, whose answers are compared with the oracle's
  record Turn(String title, Engine engine, Case variant, boolean isChecked) {}

  private static final Pattern PLAN_FACT =
      Pattern.compile("(CTE Mode|Scan Mode|Directory Ranges|Peak Bytes|Spooled Bytes): \\w+");

  private static final int SETTLING_TURN_MILLIS = 100;

  private final Map<Contender, ? extends Engine> engines;
  private final Engine sluice;
  private final Method method;

  Benchmark(Map<Contender, ? extends Engine> engines, Method method) {
    this.engines = engines;
    this.method = method;
    sluice = requireNonNull(engines.get(Contender.SLUICE));
    engines.values().forEach(this::setThreads);
  }

  /// Each case has its first run and its warm-up. Then Sluice goes round all of them for
  /// `settling`, since it takes the compiler that long to get through the planner, and only then
  /// are they timed.
  List<Measurement> time(List<Case> cases, Duration settling) {
    List<Trial> trials = new ArrayList<>();
    for (Case subject : cases) {
      System.err.println("Starting " + subject.name());
      trials.add(new Trial(subject, turns(subject)));
    }
    long end = System.nanoTime() + settling.toNanos();
    while (System.nanoTime() < end) {
      trials.forEach(trial -> trial.warmUp(SETTLING_TURN_MILLIS));
    }
    List<Measurement> measurements = new ArrayList<>();
    for (Trial trial : trials) {
      System.err.println("Timing " + trial.measurement.subject.name());
      measurements.add(trial.finish());
    }
    return measurements;
  }

  Measurement time(Case subject, List<Turn> turns) {
    return new Trial(subject, turns).finish();
  }

  /// Records a fault if one of Sluice's answers is not the oracle's.
  void verify(Measurement measurement, Engine oracle) {
    Case subject = measurement.subject;
    try {
      if (subject.check() != null) {
        oracle.run(subject.timed());
      }
      Step query = Objects.requireNonNullElse(subject.withBuiltIns(), subject.timed());
      var expected = new Expectation(oracle, Objects.requireNonNullElse(subject.check(), query));
      measurement.answers.forEach(expected::require);
      if (subject.audit() != null) {
        sluice.run(subject.timed());
        new Expectation(oracle, subject.audit()).require(sluice.run(subject.audit()));
      }
    } catch (BenchException failure) {
      measurement.fault = failure.getMessage();
    }
  }

  private List<Turn> turns(Case subject) {
    if (subject.isAgainstChunkScan()) {
      return List.of(
          new Turn(Contender.SLUICE.title(), sluice, subject, true),
          new Turn("Sluice, CHUNK", sluice, subject.with("enable_cte_batch_scan", "off"), true));
    }
    if (subject.withBuiltIns() != null) {
      return List.of(
          new Turn(Contender.SLUICE.title(), sluice, subject, true),
          new Turn(
              "Sluice, built-ins",
              sluice,
              Case.query(subject.name(), subject.withBuiltIns()),
              true));
    }
    List<Turn> turns = new ArrayList<>();
    engines.forEach(
        (contender, engine) ->
            turns.add(new Turn(contender.title(), engine, subject, contender == Contender.SLUICE)));
    return turns;
  }

  /// Each turn's nanoseconds. Sluice has the first.
  private long[] round(List<Turn> turns, boolean isLast, Measurement measurement) {
    return turns.stream().mapToLong(turn -> take(turn, isLast, measurement)).toArray();
  }

  private long take(Turn turn, boolean isLast, Measurement measurement) {
    Answer answer = run(turn.engine(), turn.variant(), turn.variant().timed());
    Step check = turn.variant().check();
    if (turn.isChecked() && (check == null || isLast)) {
      measurement.answers.add(check == null ? answer : sluice.run(check));
    }
    return answer.nanos();
  }

  private void explain(Case subject, Measurement measurement) {
    String sql = subject.timed().sql();
    if (method.printsPlans() || sql.contains("MATERIALIZED")) {
      String plan = run(sluice, subject, Step.of("EXPLAIN ANALYZE " + sql)).text();
      PLAN_FACT.matcher(plan).results().forEach(fact -> measurement.planFacts.add(fact.group()));
      if (method.printsPlans()) {
        System.out.println(subject.name() + ":\n\n```\n" + plan + "\n```\n");
      }
    }
  }

  private Answer run(Engine engine, Case subject, Step step) {
    try {
      return engine.run(subject, step);
    } finally {
      if (subject.settings().containsKey("threads")) {
        setThreads(engine);
      }
    }
  }

  private void setThreads(Engine engine) {
    engine.run(Step.of("SET threads = " + method.threads()));
  }

  /// One case, from its first run to its last.
  private final class Trial {
    private final Measurement measurement;
    private final List<Turn> turns;
    private long[] first = {};

    Trial(Case subject, List<Turn> turns) {
      this.turns = turns;
      measurement = new Measurement(subject);
      unlessFaulty(() -> first = round(turns, false, measurement));
      warmUp(method.warmUpMillis());
    }

    void warmUp(int millis) {
      List<Turn> own = turns.stream().filter(Turn::isChecked).toList();
      unlessFaulty(
          () -> {
            for (long left = millis * 1_000_000L; left > 0; ) {
              left -= round(own, false, measurement)[0];
            }
          });
    }

    /// The engines take turns at every run, so that a busy moment slows all of them.
    Measurement finish() {
      unlessFaulty(this::timeRuns);
      return measurement;
    }

    private void timeRuns() {
      if (method.warmUpMillis() > 0) {
        var _ = round(turns, false, measurement);
      }
      List<long[]> warm = new ArrayList<>();
      for (int run = 1; run <= method.runs(); run++) {
        warm.add(round(turns, run == method.runs(), measurement));
      }
      explain(measurement.subject, measurement);
      for (int i = 0; i < turns.size(); i++) {
        int turn = i;
        measurement.series.add(
            new Measurement.Series(
                turns.get(i).title(), first[i], warm.stream().map(nanos -> nanos[turn]).toList()));
      }
    }

    private void unlessFaulty(Runnable step) {
      try {
        if (measurement.fault == null) {
          step.run();
        }
      } catch (BenchException failure) {
        measurement.fault = failure.getMessage();
      }
    }
  }
}
