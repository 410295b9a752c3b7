package io.sluice.cli;

/// Everyday commands, which the launcher runs in an empty folder so that the JVM can record the
/// classes they need. Every start loads all that is recorded, so what is rare stays out.
public final class Rehearsal {
  private static final String IN_MEMORY =
      """
      CREATE TABLE sales AS
      SELECT i AS id, 'city ' || i % 7 AS city, (i % 100)::numeric(9, 2) AS amount,
             DATE '2024-01-01' + (i % 365)::integer AS sold
      FROM generate_series(1, 200000) AS t(i);
      CREATE TABLE cities (city text, size double precision);
      INSERT INTO cities VALUES ('city 1', 1.5), ('city 2', NULL);
      SELECT city, count(*), sum(amount), avg(size), max(sold)
      FROM sales JOIN cities USING (city)
      WHERE city LIKE 'city%' AND amount > 1
      GROUP BY city ORDER BY city LIMIT 5;
      EXPLAIN ANALYZE
      WITH twice AS MATERIALIZED (SELECT id FROM sales UNION ALL SELECT id FROM sales)
      SELECT id FROM twice WHERE id IN (SELECT id FROM sales WHERE amount = 3);
      COPY (SELECT * FROM sales LIMIT 100) TO 'sales.csv' (HEADER);
      COPY (SELECT * FROM sales LIMIT 100) TO 'sales.parquet';
      SELECT city, sum(amount) FROM 'sales.csv' GROUP BY city ORDER BY city;
      """;

  private Rehearsal() {}

  public static void main(String[] arguments) {
    run("-c", IN_MEMORY);
    run("shop", "-c", "CREATE TABLE sales AS SELECT * FROM 'sales.parquet'");
    run("shop", "--format=csv", "-c", "SELECT * FROM sales WHERE id < 10");
    SluiceCommand.main(new String[] {"--version"});
  }

  private static void run(String... arguments) {
    int status = SluiceCommand.runOnStandardStreams(arguments);
    if (status != 0) {
      System.exit(status);
    }
  }
}
