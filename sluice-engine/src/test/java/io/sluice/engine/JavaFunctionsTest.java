package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.function.JavaFunction;
import io.sluice.engine.function.JavaFunctions;
import java.math.BigDecimal;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
class JavaFunctionsTest {
  private static final int ROWS = 30_000;

  private final TestDatabase db;
  private final AtomicLong calls = new AtomicLong();

  interface Blend {
    float apply(short count, float value, boolean isHalved);
  }

  interface Label {
    String apply(String prefix, long number, Integer digits, Boolean isLoud);
  }

  JavaFunctionsTest(TestDatabase.Topology topology) {
    db = new TestDatabase(topology);
    db.run(
        """
        CREATE TABLE t AS
        SELECT i::bigint, nullif(i % 5, 0) AS gappy, 'kind ' || i % 10 AS kind
        FROM generate_series(1, 30000) i
        """);
  }

  @AfterEach
  void close() {
    db.close();
  }

  private void register(JavaFunction function) {
    db.database.functions().register(function);
  }

  private JavaFunction counted(String name) {
    return JavaFunction.of(
        name,
        LongUnaryOperator.class,
        value -> {
          calls.incrementAndGet();
          return value;
        });
  }

  private long callsOf(String sql) {
    calls.set(0);
    db.rows(sql);
    return calls.get();
  }

  @Test
  void primitivesOfAnyMixComeFromTheirLanes() {
    long factor = 31;
    register(JavaFunction.of("Mix", LongBinaryOperator.class, (a, b) -> a * factor - b));
    register(JavaFunction.of("mix", DoubleBinaryOperator.class, Math::hypot));
    register(JavaFunction.of("is_odd", LongPredicate.class, a -> a % 2 == 1));
    register(JavaFunction.of("negated", IntUnaryOperator.class, a -> -a));
    register(JavaFunction.of("blend", Blend.class, (n, x, isHalved) -> isHalved ? x / 2 : x + n));
    register(JavaFunction.of("answer", IntSupplier.class, () -> 42));

    TestDatabase.assertSame(
        db.longs("SELECT coalesce(mix(i, gappy), -1) FROM t WHERE is_odd(i)"),
        LongStream.rangeClosed(1, ROWS)
            .filter(i -> i % 2 == 1)
            .map(i -> i % 5 == 0 ? -1 : i * factor - i % 5));
    assertThat(
            db.rows(
                """
                SELECT mix(3.0, 4), negated(7), blend(-2::smallint, 0.5, false),
                       blend('1', 3, true), answer(), is_odd(NULL)
                """))
        .containsExactly("5|-7|-1.5|1.5|42|null");
    assertThat(db.failure("SELECT negated(i) FROM t").state())
        .isEqualTo(SqlState.UNDEFINED_FUNCTION);
  }

  @Test
  void objectsConvertBothWays() {
    register(JavaFunction.of("up", String.class, String.class, text -> text + "ü😀"));
    register(JavaFunction.of("up", BigDecimal.class, BigDecimal.class, n -> n.movePointRight(1)));
    register(JavaFunction.of("up", LocalDate.class, LocalDate.class, day -> day.plusMonths(1)));
    register(JavaFunction.of("up", LocalTime.class, LocalTime.class, time -> time.plusNanos(1500)));
    register(JavaFunction.of("up", LocalDateTime.class, LocalDateTime.class, t -> t.plusDays(1)));
    register(JavaFunction.of("up", Instant.class, Long.class, Instant::getEpochSecond));
    register(JavaFunction.of("up", UUID.class, Integer.class, UUID::version));
    register(JavaFunction.of("up", byte[].class, byte[].class, bytes -> Arrays.copyOf(bytes, 3)));
    register(JavaFunction.of("id", Long.class, Long.class, UUID.class, UUID::new));
    register(JavaFunction.of("moment", String.class, OffsetDateTime.class, OffsetDateTime::parse));

    assertThat(
            db.rows(
                """
                SELECT up('é'::varchar(3)), up(1.25), up(date '2024-01-31'), up(time '10:00'),
                       up(timestamp '1969-12-30 23:00:00.5'), up(timestamptz '1970-01-01 02:00+01'),
                       up(gen_random_uuid()), up('\\x01ff'::bytea), id(1, 2),
                       moment('2024-01-01T12:00+02:00') = '2024-01-01 10:00+00'
                """))
        .containsExactly(
            "éü😀|12.5|2024-02-29|10:00:00.000002|1969-12-31 23:00:00.5|3600|4|\\x01ff00"
                + "|00000000-0000-0001-0000-000000000002|t");
  }

  @Test
  void nullsAreSeenOnlyOnRequest() {
    JavaFunction label = JavaFunction.of("label", Label.class, (a, b, c, d) -> a + b + c + d);
    String query =
        "SELECT label(NULL, 1, NULL, true), label('a', NULL, 2, true), label('a', 1, 2, false)";
    register(label);
    assertThat(db.rows(query)).containsExactly("null|null|a12false");
    register(label.calledOnNullInput());
    assertThat(db.rows(query)).containsExactly("null1nulltrue|null|a12false");

    // The planner knows the built-in of this name to be strict.
    register(
        JavaFunction.of("length", Long.class, Long.class, n -> n == null ? 7L : null)
            .calledOnNullInput()
            .immutable());
    assertThat(
            db.rows(
                "SELECT count(*) FROM t a LEFT JOIN t b ON a.i = b.i + 10 WHERE length(b.i) = 7"))
        .containsExactly("10");
  }

  @Test
  void volatilityDecidesHowOftenItIsCalled() {
    register(counted("changing"));
    register(counted("steady").stable());
    register(counted("fixed").immutable());
    register(
        JavaFunction.of(
                "size",
                String.class,
                Long.class,
                text -> calls.incrementAndGet() * 0 + text.length())
            .immutable());
    db.run("CREATE FUNCTION cube(x bigint) RETURNS bigint STRICT RETURN x * x * x");

    assertThat(callsOf("SELECT sum(changing(1)) + sum(changing(1)) FROM t")).isEqualTo(2 * ROWS);
    assertThat(callsOf("SELECT sum(cube(changing(i))) FROM t")).isEqualTo(ROWS);
    assertThat(callsOf("SELECT sum(CASE WHEN i <= 9 THEN cube(changing(i)) END) FROM t"))
        .isEqualTo(9);
    assertThat(callsOf("SELECT sum(CASE WHEN i <= 9 THEN nullif(changing(i), 3) END) FROM t"))
        .isEqualTo(9);
    assertThat(
            callsOf(
                "SELECT count(*) FROM t LEFT JOIN (VALUES (5), (6)) v (n) ON i = n AND changing(i) BETWEEN 1 AND n"))
        .isEqualTo(2);
    assertThat(callsOf("SELECT sum(changing(gappy)) FROM t")).isEqualTo(ROWS / 5 * 4);
    assertThat(callsOf("SELECT sum(fixed(1)) FROM t")).isEqualTo(1);
    assertThat(callsOf("SELECT sum(steady(1)) FROM t")).isBetween(1L, 3L);
    assertThat(callsOf("EXPLAIN SELECT steady(1), changing(1)")).isZero();
    assertThat(callsOf("SELECT sum(size(kind)) FROM t")).isLessThan(ROWS / 10);
  }

  @Test
  void anExceptionNamesTheFunctionItsPlaceAndItsCause() {
    // Compiled code leaves the stack trace out of the exception that `/` itself throws.
    LongBinaryOperator ratio =
        (a, b) -> {
          if (b == 0) {
            throw new ArithmeticException("no divisor");
          }
          return a / b;
        };
    register(JavaFunction.of("ratio", LongBinaryOperator.class, ratio).immutable());
    register(JavaFunction.of("parsed", String.class, Long.class, text -> Long.valueOf(text)));

    String query = "SELECT sum(ratio(1, i - 20000)) FROM t";
    SluiceException.Report report = db.failure(query);
    assertThat(report.state()).isEqualTo(SqlState.EXTERNAL_ROUTINE_EXCEPTION);
    assertThat(report.message()).contains("ratio(bigint, bigint)", "ArithmeticException");
    assertThat(report.offset()).isEqualTo(query.indexOf("ratio"));
    assertThat(report.context()).contains("JavaFunctionsTest.java");
    assertThat(db.failure("SELECT parsed(kind) FROM t").message())
        .contains("NumberFormatException");
    assertThat(
            db.rows(
                "SELECT count(CASE WHEN i < 0 THEN ratio(1, 0) END), count(ratio(1, gappy)) FROM t"))
        .containsExactly("0|24000");
  }

  @Test
  void aResultMustFitItsType() {
    register(JavaFunction.of("huge", Integer.class, BigDecimal.class, BigDecimal.TEN::pow));
    register(JavaFunction.of("day", Long.class, LocalDate.class, LocalDate::ofEpochDay));
    register(JavaFunction.of("moment", Long.class, Instant.class, Instant::ofEpochSecond));
    register(JavaFunction.of("letter", Integer.class, String.class, n -> Character.toString(n)));

    assertThat(db.failure("SELECT huge(38)").state())
        .isEqualTo(SqlState.NUMERIC_VALUE_OUT_OF_RANGE);
    assertThat(db.failure("SELECT day(3000000000)").state())
        .isEqualTo(SqlState.DATETIME_FIELD_OVERFLOW);
    assertThat(db.failure("SELECT moment(10000000000000)").state())
        .isEqualTo(SqlState.DATETIME_FIELD_OVERFLOW);
    assertThat(db.failure("SELECT letter(0)").state())
        .isEqualTo(SqlState.CHARACTER_NOT_IN_REPERTOIRE);
    assertThat(db.failure("SELECT letter(55296)").context()).contains("letter(integer)");
  }

  @Test
  void badRegistrationsAreRefused() {
    register(counted("f"));
    assertThatThrownBy(() -> register(JavaFunction.of("f", LongPredicate.class, _ -> true)))
        .hasMessageContaining("cannot change return type");
    assertThatThrownBy(() -> register(counted("abs"))).hasMessageContaining("is built in");
    assertThatThrownBy(() -> counted("a b")).hasMessageContaining("is not a name");
    assertThatThrownBy(() -> register(JavaFunction.of("g", Runnable.class, () -> {})))
        .hasMessageContaining("is not supported");
    assertThatThrownBy(() -> JavaFunction.of("g", CharSequence.class, ""))
        .hasMessageContaining("one abstract method");
    assertThat(db.failure("DROP FUNCTION f").state())
        .isEqualTo(SqlState.DEPENDENT_OBJECTS_STILL_EXIST);
  }

  @Test
  void viewsAndDefaultsCallTheLatestRegistration() {
    register(counted("f"));
    db.run("CREATE VIEW v AS SELECT f(1); CREATE TABLE d (a integer, b bigint DEFAULT f(2))");
    register(JavaFunction.of("f", LongUnaryOperator.class, a -> -a));

    assertThat(db.rows("INSERT INTO d (a) SELECT * FROM v RETURNING *")).containsExactly("-1|-2");
    assertThat(db.rows("SELECT specific_name, external_language FROM information_schema.routines"))
        .containsExactly("f(bigint)|JAVA");
  }

  @Test
  void aConnectionUnwrapsToItsDatabasesFunctions() throws SQLException {
    String url = "jdbc:sluice:mem:java-functions";
    try (var first = DriverManager.getConnection(url);
        var second = DriverManager.getConnection(url);
        var define = second.createStatement();
        var query = second.prepareStatement("SELECT next_id(?)")) {
      assertThat(first.isWrapperFor(JavaFunctions.class)).isTrue();
      first.unwrap(JavaFunctions.class).register(counted("f"));
      define.execute(
          "CREATE FUNCTION next_id(bigint) RETURNS bigint BEGIN ATOMIC SELECT f($1) + 1; END; SELECT 1");
      query.setString(1, "41");
      try (var rows = query.executeQuery()) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getLong(1)).isEqualTo(42);
      }
      assertThat(db.failure("SELECT f(1)").state()).isEqualTo(SqlState.UNDEFINED_FUNCTION);
    }
  }
}
