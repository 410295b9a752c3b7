package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/// One connection of [StressTest]. It does things at random, cancels many of them, and remembers
/// what it was told has been committed.
final class BankClient {
  static final int ACCOUNTS = 3000;
  static final long OPENING_BALANCE = 1000;
  static final long TOTAL = ACCOUNTS * OPENING_BALANCE;

  /// The accounts whose balance is not what the ledger says.
  static final String UNEXPLAINED =
"""
SELECT count(*) FROM accounts LEFT JOIN (
  SELECT id, sum(amount) AS moved FROM (
    SELECT payee AS id, amount FROM ledger UNION ALL SELECT payer, -amount FROM ledger) AS entries
  GROUP BY id) AS sums USING (id)
WHERE balance <> %d + coalesce(moved, 0)"""
          .formatted(OPENING_BALANCE);

  final List<Long> transfers = new ArrayList<>();
  final List<Long> events = new ArrayList<>();
  long upserts;
  long totalsRead;
  long cancellations;

  private final int number;
  private final boolean hasKeys;
  private final Random random;
  private final ScheduledExecutorService canceller;
  private Session session;
  private long serial;
  private boolean mayCancel;

  BankClient(Session session, int number, boolean hasKeys, ScheduledExecutorService canceller) {
    this.session = session;
    this.number = number;
    this.hasKeys = hasKeys;
    this.canceller = canceller;
    random = new Random(number);
  }

  void act(Database database) {
    serial++;
    mayCancel = random.nextInt(4) == 0;
    int choice = random.nextInt(100);
    try {
      if (choice < 30) {
        transferInSteps();
      } else if (choice < 50) {
        transferAtOnce();
      } else if (choice < 65) {
        append();
      } else if (choice < 75) {
        upsert();
      } else if (choice < 90) {
        readTotals();
      } else if (choice < 96) {
        define();
      } else if (choice < 98) {
        runUntilCancelled();
      } else {
        leaveInMidTransaction(database);
      }
    } catch (SluiceException failure) {
      if (!mayCancel || failure.state() != SqlState.QUERY_CANCELED) {
        throw failure;
      }
      cancellations++;
      mayCancel = false;
      run("ROLLBACK");
    }
  }

  void leave() {
    session.close();
  }

  private void transferInSteps() {
    int payer = account();
    int payee = account();
    int amount = random.nextInt(100);
    run("BEGIN");
    run("UPDATE accounts SET balance = balance - %d WHERE id = %d".formatted(amount, payer));
    if (random.nextInt(4) == 0) {
      run("SAVEPOINT mistake");
      run("DELETE FROM accounts WHERE id % 7 = 0");
      run("ROLLBACK TO mistake");
    }
    run("UPDATE accounts SET balance = balance + %d WHERE id = %d".formatted(amount, payee));
    run(
        "INSERT INTO ledger VALUES (%d, %d, %d, %d, %d)"
            .formatted(number, serial, payer, payee, amount));
    if (commits()) {
      transfers.add(serial);
    }
  }

  /// A statement on its own never fails for a conflict.
  private void transferAtOnce() {
    int payer = account();
    int payee = (payer + 1 + account()) % ACCOUNTS;
    long[] changed =
        run(
"""
WITH entry AS (INSERT INTO ledger VALUES (%d, %d, %d, %d, 5))
UPDATE accounts SET balance = balance + CASE id WHEN %3$d THEN -5 ELSE 5 END
WHERE id IN (%3$d, %4$d) RETURNING id"""
                .formatted(number, serial, payer, payee == payer ? (payee + 1) % ACCOUNTS : payee));
    assertThat(changed).hasSize(2);
    transfers.add(serial);
  }

  /// Nor does an append.
  private void append() {
    run("BEGIN");
    run("INSERT INTO events VALUES (%d, %d)".formatted(number, serial));
    run("COMMIT");
    events.add(serial);
  }

  private void upsert() {
    int key = (int) (serial / 50);
    run(
        hasKeys
            ? "INSERT INTO counters VALUES (%d, 1) ON CONFLICT (id) DO UPDATE SET hits = counters.hits + 1"
                .formatted(key)
            : "INSERT INTO counters VALUES (%d, 1)".formatted(key));
    upserts++;
  }

  private void readTotals() {
    run("BEGIN READ ONLY");
    long[] entries = run("SELECT count(*) FROM ledger");
    assertThat(run("SELECT sum(balance)::bigint FROM accounts")).containsExactly(TOTAL);
    assertThat(run("SELECT count(DISTINCT id) FROM accounts")).containsExactly(ACCOUNTS);
    if (random.nextInt(4) == 0) {
      assertThat(run(UNEXPLAINED)).containsExactly(0);
    }
    assertThat(run("SELECT count(*) FROM ledger")).isEqualTo(entries);
    run("COMMIT");
    totalsRead++;
  }

  private void define() {
    switch (random.nextInt(6)) {
      case 0 -> {
        run("CREATE OR REPLACE TABLE copy_%d AS SELECT balance FROM accounts".formatted(number));
        assertThat(run("SELECT sum(balance)::bigint FROM copy_" + number)).containsExactly(TOTAL);
        run("DROP TABLE copy_" + number);
      }
      case 1 -> {
        run("BEGIN");
        run("CREATE OR REPLACE VIEW total AS SELECT sum(balance)::bigint AS sum FROM accounts");
        assertThat(run("TABLE total")).containsExactly(TOTAL);
        var _ = commits();
      }
      case 2 ->
          run(
              random.nextBoolean()
                  ? "ALTER TABLE accounts ADD IF NOT EXISTS note text DEFAULT 'none'"
                  : "ALTER TABLE accounts DROP IF EXISTS note");
      case 3 ->
          run(
              random.nextBoolean()
                  ? "CREATE INDEX IF NOT EXISTS by_balance ON accounts (balance)"
                  : "DROP INDEX IF EXISTS by_balance");
      case 4 ->
          run(random.nextBoolean() ? "VACUUM FULL accounts" : "VACUUM ANALYZE events, counters");
      default -> {
        run("CREATE OR REPLACE TEMP TABLE mine AS SELECT balance FROM accounts");
        assertThat(run("SELECT sum(balance)::bigint FROM mine")).containsExactly(TOTAL);
      }
    }
  }

  private void runUntilCancelled() {
    mayCancel = true;
    Cancellation cancellation = new Cancellation();
    var _ = canceller.schedule(cancellation::cancel, random.nextInt(20), TimeUnit.MILLISECONDS);
    session
        .execute(
            "INSERT INTO events SELECT -1, id + i FROM accounts, generate_series(1, 1000000000) AS i",
            List.of(),
            cancellation)
        .close();
    throw new AssertionError("the statement was not cancelled");
  }

  private void leaveInMidTransaction(Database database) {
    run("BEGIN");
    run("UPDATE accounts SET balance = 0");
    var _ = session.execute("SELECT * FROM accounts");
    session.close();
    session = database.connect();
  }

  private boolean commits() {
    try {
      run("COMMIT");
      return true;
    } catch (SluiceException failure) {
      if (failure.state() != SqlState.SERIALIZATION_FAILURE) {
        throw failure;
      }
      return false;
    }
  }

  /// Mostly one of a few, so that transfers conflict.
  private int account() {
    return random.nextInt(random.nextBoolean() ? 20 : ACCOUNTS);
  }

  private long[] run(String sql) {
    Cancellation cancellation = new Cancellation();
    if (mayCancel && random.nextBoolean()) {
      var _ =
          canceller.schedule(
              cancellation::cancel, random.nextInt(1 << random.nextInt(14)), TimeUnit.MICROSECONDS);
    }
    try (Result result = session.execute(sql, List.of(), cancellation)) {
      return TestDatabase.longs(result);
    }
  }
}
