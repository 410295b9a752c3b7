package com.example.report;

import io.sluice.engine.function.JavaFunction;
import io.sluice.engine.function.JavaFunctions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.function.LongUnaryOperator;

/// Keeps sales in the directory `shop`, exports them to Parquet, and reports from that file.
public final class Report {
  static void main() throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:sluice:shop");
        var statement = db.createStatement()) {
      statement.execute("CREATE OR REPLACE TABLE sales (city text, cents bigint)");
      try (var insert = db.prepareStatement("INSERT INTO sales VALUES (?, ?)")) {
        for (int sale = 1; sale <= 1000; sale++) {
          insert.setString(1, sale % 2 == 0 ? "Oslo" : "Lima");
          insert.setLong(2, 100L * sale);
          insert.addBatch();
        }
        insert.executeBatch();
      }
      statement.execute("COPY sales TO 'sales.parquet'");

      db.unwrap(JavaFunctions.class)
          .register(JavaFunction.of("tax", LongUnaryOperator.class, cents -> cents / 4));
      try (var rows =
          statement.executeQuery(
              "SELECT city, sum(tax(cents)) FROM 'sales.parquet' GROUP BY city ORDER BY city")) {
        while (rows.next()) {
          IO.println(rows.getString(1) + " " + rows.getLong(2));
        }
      }
    }
  }
}
