package io.sluice.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/// Times cases on engines that hold the same tables, and then checks Sluice's answers.
final class Benchmark {
  /// @param warmUps the untimed runs between the first run and the warm ones
  record Method(int threads, int warmUps, int runs, boolean printsPlans) {}

  private record Turn(String title, Engine engine, Case variant) {}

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
    var measurement = new Measurement(subject);
    List<Turn> turns = turns(subject);
    int roundCount = 1 + method.warmUps() + method.runs();
    long[][] nanos = new long[turns.size()][roundCount];
    try {
      for (int round = 0; round < roundCount; round++) {
        for (int i = 0; i < turns.size(); i++) {
          nanos[i][round] = take(turns.get(i), round == roundCount - 1, measurement);
        }
      }
      explain(subject, measurement);
    } catch (BenchException failure) {
      measurement.fault = failure.getMessage();
      return measurement;
    }
    for (int i = 0; i < turns.size(); i++) {
      List<Long> warm = Arrays.stream(nanos[i]).skip(1 + method.warmUps()).boxed().toList();
      measurement.series.add(new Measurement.Series(turns.get(i).title(), nanos[i][0], warm));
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
      var expected =
          new Expectation(oracle, Objects.requireNonNullElse(subject.check(), subject.timed()));
      measurement.answers.forEach(answer -> require(expected, answer));
      if (subject.audit() != null) {
        sluice.run(subject.timed());
        require(new Expectation(oracle, subject.audit()), sluice.run(subject.audit()));
      }
    } catch (BenchException failure) {
      measurement.fault = failure.getMessage();
    }
  }

  private static void require(Expectation expected, Answer answer) {
    Optional<String> difference = expected.difference(answer);
    if (difference.isPresent()) {
      throw new BenchException("wrong answer: " + difference.get());
    }
  }

  private List<Turn> turns(Case subject) {
    if (subject.isAgainstChunkScan()) {
      return List.of(
          new Turn(Contender.SLUICE.title(), sluice, subject),
          new Turn("Sluice, CHUNK", sluice, subject.with("enable_cte_batch_scan", "off")));
    }
    List<Turn> turns = new ArrayList<>();
    engines.forEach((contender, engine) -> turns.add(new Turn(contender.title(), engine, subject)));
    return turns;
  }

  private long take(Turn turn, boolean isLast, Measurement measurement) {
    Answer answer = run(turn.engine(), turn.variant(), turn.variant().timed());
    Step check = turn.variant().check();
    if (turn.engine() == sluice && (check == null || isLast)) {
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
    Map<String, String> settings = subject.settings();
    try {
      settings.forEach((name, value) -> engine.run(Step.of("SET " + name + " = " + value)));
      return engine.run(step);
    } finally {
      settings.keySet().forEach(name -> engine.run(Step.of("RESET " + name)));
      if (settings.containsKey("threads")) {
        setThreads(engine);
      }
    }
  }

  private void setThreads(Engine engine) {
    engine.run(Step.of("SET threads = " + method.threads()));
  }
}
