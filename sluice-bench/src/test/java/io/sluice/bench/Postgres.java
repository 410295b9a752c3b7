package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/// A PostgreSQL 18 of the test's own. Without one to be had, the test is skipped.
public final class Postgres extends PostgresServer {
  public Postgres(Path scratch) throws IOException, InterruptedException {
    super(installed(), scratch, "-c fsync=off -c jit=off");
  }

  private static Path installed() {
    try {
      return Programs.folder("postgres");
    } catch (BenchException missing) {
      return Assumptions.abort("PostgreSQL 18 is not installed");
    }
  }
}
