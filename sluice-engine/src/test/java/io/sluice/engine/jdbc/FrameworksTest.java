package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.ConnectionTest.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;

import com.zaxxer.hikari.HikariDataSource;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.JSONB;
import org.jooq.Meta;
import org.jooq.Named;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.rowset.SqlRowSet;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/// HikariCP, Spring and jOOQ as applications use them, the last two through the pool.
class FrameworksTest {
  private record Order(int id, String city, BigDecimal total, LocalDate day) {}

  private static final LocalDate DAY = LocalDate.of(2024, 2, 29);

  private final HikariDataSource pool = new HikariDataSource();

  @BeforeAll
  static void quietJooq() {
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
  }

  @BeforeEach
  void createTable() throws SQLException {
    pool.setJdbcUrl("jdbc:sluice:mem:" + UUID.randomUUID());
    pool.setMaximumPoolSize(2);
    pool.addDataSourceProperty("timezone", "Asia/Tokyo");
    try (Connection connection = pool.getConnection()) {
      connection
          .createStatement()
          .execute(
              """
          CREATE TABLE orders (id serial PRIMARY KEY, city varchar(20) NOT NULL,
            total numeric(10, 2), day date, UNIQUE (city, day));
          CREATE SEQUENCE tickets;
          CREATE INDEX by_total ON orders (total DESC);
          CREATE VIEW cities AS SELECT city FROM orders
          """);
    }
  }

  @AfterEach
  void closePool() {
    pool.close();
  }

  @Test
  void thePoolResetsConnectionsAndReplacesAnEndedOne() throws SQLException {
    try (Connection kept = pool.getConnection()) {
      try (Connection connection = pool.getConnection()) {
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        connection.setAutoCommit(false);
        connection.createStatement().execute("INSERT INTO orders (city) VALUES ('uncommitted')");
      }
      try (Connection connection = pool.getConnection()) {
        connection.setReadOnly(true);
      }
      try (Connection same = pool.getConnection();
          Statement statement = same.createStatement()) {
        assertThat(same.getAutoCommit()).isTrue();
        assertThat(same.getTransactionIsolation()).isEqualTo(kept.getTransactionIsolation());
        assertThat(statement.executeUpdate("DELETE FROM orders")).isZero();
        assertThat(lines(statement.executeQuery("SHOW timezone"), 1)).containsExactly("Asia/Tokyo");

        String id = lines(statement.executeQuery("SELECT pg_backend_pid()"), 1).getFirst();
        kept.createStatement().execute("SELECT pg_terminate_backend(" + id + ")");
        while (same.isValid(1)) {
          Thread.onSpinWait();
        }
        assertThatThrownBy(() -> statement.execute("SELECT 1"))
            .hasFieldOrPropertyWithValue("SQLState", "08003");
      }
      try (Connection fresh = pool.getConnection()) {
        assertThat(lines(fresh.createStatement().executeQuery("SELECT count(*) FROM orders"), 1))
            .containsExactly("0");
      }
    }
  }

  @Test
  void springWritesAndMapsRows() {
    JdbcTemplate jdbc = new JdbcTemplate(pool);
    String insert = "INSERT INTO orders (city, total, day) VALUES (?, ?, ?)";

    Number key =
        new SimpleJdbcInsert(jdbc)
            .withTableName("orders")
            .usingGeneratedKeyColumns("id")
            .executeAndReturnKey(Map.of("city", "Oslo", "total", 30, "day", DAY));
    int[] counts =
        jdbc.batchUpdate(
            insert, List.of(new Object[] {"Lima", 2.5, null}, new Object[] {"Pune", null, DAY}));

    assertThat(key).isEqualTo(1);
    assertThat(counts).containsExactly(1, 1);
    assertThat(
            new NamedParameterJdbcTemplate(jdbc)
                .query(
                    "SELECT * FROM orders WHERE city IN (:cities) ORDER BY id",
                    Map.of("cities", List.of("Oslo", "Lima")),
                    new DataClassRowMapper<>(Order.class)))
        .containsExactly(
            new Order(1, "Oslo", new BigDecimal("30.00"), DAY),
            new Order(2, "Lima", new BigDecimal("2.50"), null));
    SqlRowSet detached = jdbc.queryForRowSet("SELECT city, now() FROM orders ORDER BY id");
    assertThat(detached.last()).isTrue();
    assertThat(detached.getString("city")).isEqualTo("Pune");
    assertThatThrownBy(() -> jdbc.update(insert, "Oslo", 1, DAY))
        .isInstanceOf(DuplicateKeyException.class);
  }

  @Test
  void springNestsTransactions() {
    JdbcTemplate jdbc = new JdbcTemplate(pool);
    TransactionTemplate nested = new TransactionTemplate(new JdbcTransactionManager(pool));
    nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    nested.setTimeout(600);
    String insert = "INSERT INTO orders (city) VALUES (?)";

    nested.executeWithoutResult(
        _ -> {
          jdbc.update(insert, "kept");
          assertThatThrownBy(
                  () ->
                      nested.executeWithoutResult(
                          _ -> {
                            jdbc.update(insert, "undone");
                            jdbc.update(insert, (Object) null);
                          }))
              .hasMessageContaining("not-null");
        });

    assertThat(jdbc.queryForList("TABLE cities", String.class)).containsExactly("kept");
  }

  @Test
  void jooqRunsItsOwnSql() {
    DSLContext sql = DSL.using(pool, SQLDialect.POSTGRES);
    Table<?> orders = table(name("orders"));
    Field<Integer> id = field(name("id"), Integer.class);
    Field<String> city = field(name("city"), String.class);
    Field<BigDecimal> total = field(name("total"), BigDecimal.class);

    sql.transaction(
        outer -> {
          assertThat(
                  outer
                      .dsl()
                      .insertInto(orders, city, total)
                      .values("Oslo", BigDecimal.ONE)
                      .values("Lima", null)
                      .returningResult(id)
                      .fetch(id))
              .containsExactly(1, 2);
          outer
              .dsl()
              .insertInto(orders, id, city)
              .values(2, "Lima")
              .onConflict(id)
              .doUpdate()
              .set(total, BigDecimal.TEN)
              .execute();
        });
    sql.batch(sql.insertInto(orders, city, total).values((String) null, null))
        .bind("Oslo", 2)
        .bind("Oslo", 3)
        .execute();

    assertThat(
            sql.select(city, sum(total))
                .from(orders)
                .groupBy(city)
                .orderBy(city)
                .limit(5)
                .fetchMap(city, sum(total)))
        .isEqualTo(Map.of("Lima", new BigDecimal("10.00"), "Oslo", new BigDecimal("6.00")));
    Object[] values = {
      true,
      (short) 1,
      2L,
      0.5,
      "x",
      new byte[] {1},
      DAY,
      DAY.atTime(1, 2),
      LocalTime.NOON,
      DAY.atTime(1, 2).atOffset(ZoneOffset.ofHours(9)),
      new UUID(1, 2),
      JSONB.valueOf("[1]"),
      new Integer[] {1, null},
      new LocalDate[] {DAY}
    };
    Object[] read =
        sql.select(Arrays.stream(values).map(DSL::val).toList()).fetchSingle().intoArray();
    assertThat(read)
        .usingRecursiveComparison()
        .withEqualsForType(JSONB::equals, JSONB.class)
        .withComparatorForType(OffsetDateTime.timeLineOrder(), OffsetDateTime.class)
        .isEqualTo(values);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "DEFAULT"})
  void jooqReadsTheSchema(SQLDialect dialect) {
    DSLContext sql = DSL.using(pool, dialect);
    Meta meta = sql.meta().filterSchemas(schema -> schema.getName().equals("public"));
    Table<?> orders = meta.getTables("orders").getFirst();

    assertThat(meta.getTables())
        .extracting(Named::getName)
        .containsExactlyInAnyOrder("orders", "cities");
    assertThat(meta.getTables("cities").getFirst().getTableType().isView()).isTrue();
    assertThat(orders.fields())
        .extracting(Named::getName)
        .containsExactly("id", "city", "total", "day");
    assertThat(orders.field("city").getDataType().length()).isEqualTo(20);
    assertThat(orders.field("city").getDataType().nullable()).isFalse();
    assertThat(orders.field("total").getDataType().scale()).isEqualTo(2);
    assertThat(orders.field("id").getDataType().identity()).isTrue();
    assertThat(orders.getPrimaryKey().getFields()).extracting(Named::getName).containsExactly("id");
    assertThat(orders.getReferences()).isEmpty();
    assertThat(orders.getIndexes()).extracting(Named::getName).contains("by_total");
    assertThat(sql.fetchCount(orders)).isZero();
    if (dialect == SQLDialect.POSTGRES) {
      assertThat(orders.getUniqueKeys())
          .extracting(Named::getName)
          .containsExactly("orders_city_day_key");
      assertThat(meta.getSequences()).extracting(Named::getName).containsExactly("tickets");
      assertThat(meta.ddl().toString()).contains("create table", "create view", "create index");
    }
  }
}
