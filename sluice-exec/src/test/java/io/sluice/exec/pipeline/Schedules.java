package io.sluice.exec.pipeline;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import kotlin.Unit;
import org.pastalab.fray.core.TestRunner;
import org.pastalab.fray.core.command.Configuration;
import org.pastalab.fray.core.command.ExecutionInfo;
import org.pastalab.fray.core.command.LambdaExecutor;
import org.pastalab.fray.core.command.NetworkDelegateType;
import org.pastalab.fray.core.command.SystemTimeDelegateType;
import org.pastalab.fray.core.randomness.ControlledRandom;
import org.pastalab.fray.core.randomness.RandomnessProvider;
import org.pastalab.fray.core.scheduler.PCTScheduler;
import org.pastalab.fray.core.scheduler.POSScheduler;
import org.pastalab.fray.core.scheduler.Scheduler;
import org.pastalab.fray.runtime.Delegate;

/// Runs a scenario many times under Fray, which lets one thread run at a time and may switch at
/// every lock, park, volatile access and atomic operation. A run in which no thread can go on fails
/// as a deadlock. The choices are seeded, so a failure repeats.
///
/// `-Dsluice.schedules=N` sets the runs of each scenario, and `-Dsluice.seed=N` gives other ones.
final class Schedules {
  private static final int RUNS = Integer.getInteger("sluice.schedules", 300);
  private static final int SEED = Integer.getInteger("sluice.seed", 0);
  private static final int MAX_PERMITS = 3;

  /// The time that each reading of the clock takes, so that every few chunks end a task's turn.
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(4);

  /// Wires, runs and checks one query.
  @FunctionalInterface
  interface Scenario {
    /// @param variant counts up, so that a scenario can go through its cases in turn
    void run(Rig rig, int variant);
  }

  private Schedules() {}

  static void explore(int tasksPerPipeline, Scenario scenario) {
    Checks.that(
        Delegate.class.getModule() == Object.class.getModule(),
        "Fray controls this JVM, as it does in `./build verify`");
    Random random = new Random(SEED);
    RandomnessProvider choices =
        () -> new ControlledRandom(new ArrayList<>(), new ArrayList<>(), random);
    int[] runCount = {0};
    Runnable run =
        () -> {
          int number = runCount[0]++;
          try (Rig rig = new Rig(tasksPerPipeline, 1 + number % MAX_PERMITS)) {
            scenario.run(rig, number / MAX_PERMITS);
          }
        };
    // The first switches often, and the second holds one thread back for long.
    explore(run, new POSScheduler(choices.getRandomness()), choices);
    explore(run, new PCTScheduler(choices.getRandomness()), choices);
    Checks.equal(RUNS / 2 * 2, runCount[0], "runs");
  }

  private static void explore(Runnable run, Scheduler scheduler, RandomnessProvider choices) {
    PrintStream console = System.out;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setOut(new PrintStream(log, true, StandardCharsets.UTF_8));
    Throwable failure;
    try {
      failure = new TestRunner(configuration(run, scheduler, choices)).run();
    } finally {
      System.setOut(console);
    }
    if (failure != null) {
      String report = log.toString(StandardCharsets.UTF_8);
      throw new AssertionError(
          report.substring(Math.max(0, report.indexOf("Error found"))), failure);
    }
  }

  private static Configuration configuration(
      Runnable run, Scheduler scheduler, RandomnessProvider choices) {
    LambdaExecutor executor =
        new LambdaExecutor(
            () -> {
              run.run();
              return Unit.INSTANCE;
            });
    return new Configuration(
        new ExecutionInfo(
            executor,
            /* ignoreUnhandledExceptions= */ false,
            /* interleaveMemoryOps= */ false,
            /* maxScheduledStep= */ -1),
        Path.of("target", "fray", "report"),
        RUNS / 2,
        /* timeout= */ Integer.MAX_VALUE,
        scheduler,
        choices,
        /* fullSchedule= */ false,
        /* exploreMode= */ false,
        /* noExitWhenBugFound= */ true,
        /* isReplay= */ false,
        /* noFray= */ false,
        /* dummyRun= */ false,
        NetworkDelegateType.NONE,
        SystemTimeDelegateType.MOCK,
        TICK_NANOS,
        /* ignoreTimedBlock= */ true,
        /* sleepAsYield= */ true,
        /* resetClassLoader= */ false,
        /* redirectStdout= */ false,
        /* abortThreadExecutionAfterMainExit= */ false,
        /* resolveRacingOperationStackTraceHash= */ false,
        /* timelineCoverageType= */ null);
  }
}
