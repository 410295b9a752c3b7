package io.sluice.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/// Times cases on engines that hold the same tables, and then checks Sluice's answers.
final class Benchmark {
  /// @param warmUpMillis how long Sluice runs a case between its first run and the warm ones. Until
  ///   then its compiler threads take processor time from whichever engine has the turn.
  record Method(int threads, int warmUpMillis, int runs, boolean printsPlans) {}

  /// @param isChecked whether its answers are compared with the oracle's
  record Turn(String title, Engine engine, Case variant, boolean isChecked) {}

  private static final Pattern PLAN_FACT =
      Pattern.compile("(CTE Mode|Scan Mode|Directory Ranges|Peak Bytes|Spooled Bytes): \\w+");

  private final Map<Contender, ? extends Engine> engines;
  private final Engine sluice;
  private final Method method;

  Benchmark(Map<Contender, ? extends Engine> engines, Method method) {
    this.engines = engines;
    this.method = method;
    sluice = requireNonNull(engines.get(Contender.SLUICE));
    engines.values().forEach(this::setThreads);
  }

  /// The engines take turns at every run, so that a busy moment slows all of them.
  Measurement time(Case subject) {
    return time(subject, turns(subject));
  }

  Measurement time(Case subject, List<Turn> turns) {
    var measurement = new Measurement(subject);
    try {
      long[] first = round(turns, false, measurement);
      for (long left = method.warmUpMillis() * 1_000_000L; left > 0; ) {
        left -= round(turns, false, measurement)[0];
      }
      List<long[]> warm = new ArrayList<>();
      for (int run = 1; run <= method.runs(); run++) {
        warm.add(round(turns, run == method.runs(), measurement));
      }
      explain(subject, measurement);
      for (int i = 0; i < turns.size(); i++) {
        int turn = i;
        measurement.series.add(
            new Measurement.Series(
                turns.get(i).title(), first[i], warm.stream().map(nanos -> nanos[turn]).toList()));
      }
    } catch (BenchException failure) {
      measurement.fault = failure.getMessage();
    }
    return measurement;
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
}
