package io.sluice.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/// Runs [FaultRun] in a network namespace of its own, or without cutting links where it may not
/// make one.
@EnabledOnOs(OS.LINUX)
class FaultTest {
  private static final List<String> UNSHARE = List.of("unshare", "--map-root-user", "--net");

  private static final int MAX_OUTAGE_SECONDS = 15;

  /// The usual run shares the machine with other tests.
  private static final int BUSY_OUTAGE_SECONDS = 60;

  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void losesNothingAndComesBackSoon(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws Exception {
    int faultCount = Integer.getInteger("sluice.faults", 2);
    boolean areApart = canMakeNamespaces();
    List<String> command = new ArrayList<>(areApart ? UNSHARE : List.of());
    command.addAll(Running.java("256m", FaultRun.class));
    Collections.addAll(
        command,
        folder.toString(),
        "" + faultCount,
        System.getProperty("sluice.faults.seed", "1"),
        "" + areApart,
        System.getProperty("sluice.faults.kinds", ".*"),
        ""
            + (System.getProperty("sluice.faults") == null
                ? BUSY_OUTAGE_SECONDS
                : MAX_OUTAGE_SECONDS));
    Path output = folder.resolve("output");
    Process run =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(run.waitFor(5 + faultCount, TimeUnit.MINUTES)).as("it ended").isTrue();
      assertThat(run.exitValue())
          .as("%sThe logs are in %s", Files.readString(output), folder)
          .isZero();
      System.out.print(Files.readString(output));
    } finally {
      run.descendants().forEach(ProcessHandle::destroyForcibly);
      run.destroyForcibly();
    }
  }

  private static boolean canMakeNamespaces() throws InterruptedException {
    List<String> trial = new ArrayList<>(UNSHARE);
    Collections.addAll(
        trial,
        "sh",
        "-c",
        "ip link add hub type bridge && ip link add eth0 type veth peer name eth1 && nsenter --version");
    try {
      return new ProcessBuilder(trial).start().waitFor() == 0;
    } catch (IOException _) {
      return false;
    }
  }
}
