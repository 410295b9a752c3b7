package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/// The scripts in `examples/` show what their comments say.
class ExamplesTest {
  @Test
  void theTourScansInBatchesAndKeepsTheOrder() {
    assertThat(run("tour.sql", "-c", "SET threads = 2"))
        .contains("Scan Mode: BATCH")
        .contains("total,out_of_order,distinct_hashes\n2000000,0,2000000\n");
  }

  @Test
  void eachPlanOfTheStreamsExampleShowsItsStream() {
    String[] plans = run("streams.sql", "--nodes", "3").split("QUERY PLAN", -1);

    assertThat(plans).hasSize(4);
    assertThat(plans[1]).contains("type: GATHER").doesNotContain("REDISTRIBUTE", "BROADCAST");
    assertThat(plans[2]).contains("type: REDISTRIBUTE").doesNotContain("BROADCAST");
    assertThat(plans[3]).contains("type: BROADCAST").doesNotContain("REDISTRIBUTE");
    // The largest amount in channel c is 95 + c.
    assertThat(plans[3])
        .endsWith("name,top_fee\nfair,4.95\nmail,3.92\nphone,2.91\nshop,1.90\nweb,0.96\n");
  }

  private static String run(String example, String option, String value) {
    String script = Path.of(System.getProperty("sluice.root"), "examples", example).toString();
    var run = SluiceCommandTest.run("", "--format=csv", option, value, "-f", script);
    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isZero();
    return run.out();
  }
}
