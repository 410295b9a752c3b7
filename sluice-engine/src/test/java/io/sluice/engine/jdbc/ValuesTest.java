package io.sluice.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.type.Interval;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:sluice:");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  /// A type, a value, and PostgreSQL's text for it.
  static List<Arguments> values() {
    return List.of(
        Arguments.of("boolean", true, "t"),
        Arguments.of("smallint", (short) -7, "-7"),
        Arguments.of("integer", Integer.MIN_VALUE, "-2147483648"),
        Arguments.of("bigint", Long.MAX_VALUE, "9223372036854775807"),
        Arguments.of("numeric(9,2)", new BigDecimal("0.05"), "0.05"),
        Arguments.of(
            "numeric", new BigDecimal("-1234567890123456789012.50"), "-1234567890123456789012.50"),
        Arguments.of("real", 0.1f, "0.1"),
        Arguments.of("double precision", 1e100, "1e+100"),
        Arguments.of("text", "it's; ? é", "it's; ? é"),
        Arguments.of("char(4)", "ab  ", "ab  "),
        Arguments.of("bytea", new byte[] {0, -1}, "\\x00ff"),
        Arguments.of("date", LocalDate.of(2024, 2, 29), "2024-02-29"),
        Arguments.of("date", Date.valueOf("1500-03-01"), "1500-03-01"),
        Arguments.of(
            "timestamp", LocalDateTime.parse("1969-12-31T23:59:59.5"), "1969-12-31 23:59:59.5"),
        Arguments.of(
            "timestamp", Timestamp.valueOf("2024-07-01 10:00:00.25"), "2024-07-01 10:00:00.25"),
        Arguments.of(
            "timestamptz", Instant.parse("2024-07-01T10:00:00Z"), "2024-07-01 10:00:00+00"),
        Arguments.of("date", LocalDate.MAX, "infinity"),
        Arguments.of("date", new Date(-9_223_372_036_832_400_000L), "-infinity"),
        Arguments.of("timestamp", LocalDateTime.MIN, "-infinity"),
        Arguments.of("timestamp", new Timestamp(9_223_372_036_825_200_000L), "infinity"),
        Arguments.of("timestamptz", new Timestamp(-9_223_372_036_832_400_000L), "-infinity"),
        Arguments.of("timestamptz", OffsetDateTime.MAX, "infinity"),
        Arguments.of("timestamptz", Instant.MIN, "-infinity"),
        Arguments.of("jsonb", "{\"a\": 1.0}", "{\"a\": 1.0}"),
        Arguments.of("time", LocalTime.parse("23:59:01.000002"), "23:59:01.000002"),
        Arguments.of("time", Time.valueOf("10:20:30"), "10:20:30"),
        Arguments.of("uuid", new UUID(1, -1), "00000000-0000-0001-ffff-ffffffffffff"),
        Arguments.of("json", "{\"a\" : 1}", "{\"a\" : 1}"),
        Arguments.of("integer[]", new int[] {1, -2}, "{1,-2}"),
        Arguments.of("text[]", new String[] {"a b", null, "NULL"}, "{\"a b\",NULL,\"NULL\"}"),
        Arguments.of("numeric[]", new BigDecimal[] {new BigDecimal("1.50")}, "{1.50}"),
        Arguments.of("date[]", new LocalDate[] {LocalDate.EPOCH}, "{1970-01-01}"),
        Arguments.of("interval", new Interval(14, 3, 1_000_000), "1 year 2 mons 3 days 00:00:01"));
  }

  @ParameterizedTest
  @MethodSource("values")
  void comesBackAsItWentIn(String type, Object value, String text) throws Exception {
    connection.createStatement().execute("CREATE TABLE t (v " + type + ")");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?), (?)");
    insert.setObject(1, value);
    insert.setNull(2, Types.OTHER);
    assertThat(insert.executeUpdate()).isEqualTo(2);

    ResultSet rows = firstRow("SELECT v FROM t");
    assertThat(rows.getString("v")).isEqualTo(text);
    assertThat(rows.getObject(1, value.getClass())).isEqualTo(value);
    assertThat(rows.getObject(1))
        .isInstanceOf(Class.forName(rows.getMetaData().getColumnClassName(1)));
    assertThat(rows.wasNull()).isFalse();
    assertThat(rows.next()).isTrue();
    assertThat(rows.getObject(1)).isNull();
    assertThat(rows.getLong(1)).isZero();
    assertThat(rows.wasNull()).isTrue();
  }

  @Test
  void arraysAreParametersAndOutliveTheirRows() throws SQLException {
    PreparedStatement query =
        connection.prepareStatement(
            "SELECT array_agg(i ORDER BY i) FROM generate_series(1, 9) i WHERE i = ANY(?)");
    query.setObject(1, LongStream.range(7, 100_007).toArray());
    ResultSet rows = query.executeQuery();
    rows.next();
    Array found = rows.getArray(1);
    assertThat(rows.getMetaData().getColumnTypeName(1)).isEqualTo("_int4");
    rows.close();

    assertThat(found.getBaseType()).isEqualTo(Types.INTEGER);
    assertThat(found.getArray()).isEqualTo(new Integer[] {7, 8, 9});
    assertThat(found.getArray(2, 1)).isEqualTo(new Integer[] {8});
    query.setArray(1, found);
    rows = query.executeQuery();
    rows.next();
    assertThat(rows.getObject(1)).hasToString("{7,8,9}");
  }

  @Test
  void createArrayOfConvertsItsElements() throws SQLException {
    Object[] days = {LocalDate.EPOCH, "2024-02-29", null};

    assertThat(connection.createArrayOf("DATE", days)).hasToString("{1970-01-01,2024-02-29,NULL}");
    assertThatThrownBy(() -> connection.createArrayOf("int4", days))
        .hasFieldOrPropertyWithValue("SQLState", "22P02");
    assertThatThrownBy(() -> connection.createArrayOf("day", days))
        .hasFieldOrPropertyWithValue("SQLState", "42704");
  }

  @Test
  void instantsAreShownInTheSessionsZone() throws SQLException {
    connection.createStatement().execute("SET TIME ZONE 'Asia/Kolkata'");
    ResultSet row =
        firstRow("SELECT timestamptz '2024-01-01 20:00Z', '{2024-01-01 20:00Z}'::timestamptz[]");

    assertThat(row.getString(1)).isEqualTo("2024-01-02 01:30:00+05:30");
    assertThat(row.getObject(1, LocalDate.class)).isEqualTo("2024-01-02");
    assertThat(row.getObject(1, Instant.class)).isEqualTo("2024-01-01T20:00:00Z");
    assertThat(row.getString(2)).isEqualTo("{\"2024-01-02 01:30:00+05:30\"}");
  }

  @Test
  void convertsNumbersOrSaysWhyNot() throws SQLException {
    ResultSet row = firstRow("SELECT -2.75, 3000000000, '12', 'NaN'::float8, DATE '2024-01-01'");

    assertThat(row.getInt(1)).isEqualTo(-2);
    assertThat(row.getDouble(1)).isEqualTo(-2.75);
    assertThat(row.getShort(3)).isEqualTo((short) 12);
    assertThatThrownBy(() -> row.getInt(2)).hasFieldOrPropertyWithValue("SQLState", "22003");
    assertThatThrownBy(() -> row.getLong(4)).hasFieldOrPropertyWithValue("SQLState", "22003");
    assertThatThrownBy(() -> row.getLong(5)).hasFieldOrPropertyWithValue("SQLState", "42846");
  }

  @Test
  void aCalendarGivesTheZone() throws SQLException {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    Timestamp time = Timestamp.from(Instant.parse("2024-01-01T20:00:00Z"));
    PreparedStatement query = connection.prepareStatement("SELECT $1::timestamp, $1::timestamptz");
    query.setTimestamp(1, time, tokyo);
    ResultSet row = query.executeQuery();

    assertThat(row.next()).isTrue();
    assertThat(row.getString(1)).isEqualTo("2024-01-02 05:00:00");
    assertThat(row.getString(2)).isEqualTo("2024-01-01 20:00:00+00");
    assertThat(row.getTimestamp(1, tokyo)).isEqualTo(time);
    assertThat(row.getTimestamp(2)).isEqualTo(time);
  }

  @Test
  void describesColumns() throws SQLException {
    ResultSetMetaData columns = firstRow("SELECT 1::numeric(15,2) AS \"Price\"").getMetaData();

    assertThat(columns.getColumnName(1)).isEqualTo("Price");
    assertThat(columns.getColumnType(1)).isEqualTo(Types.NUMERIC);
    assertThat(columns.getPrecision(1)).isEqualTo(15);
    assertThat(columns.getScale(1)).isEqualTo(2);
  }

  @Test
  void anArrayOfTimestampsMeansWhatEachOfThemDoes() throws SQLException {
    connection.createStatement().execute("SET TIME ZONE 'Pacific/Chatham'");
    Timestamp time = Timestamp.valueOf("2020-01-01 01:02:03");
    PreparedStatement query =
        connection.prepareStatement(
            "SELECT $1::timestamptz = ANY($2), $1::timestamp = ANY($2), $2::timestamp[]");
    query.setObject(1, time);
    query.setObject(2, new Timestamp[] {null, time});
    ResultSet row = query.executeQuery();

    assertThat(row.next()).isTrue();
    assertThat(row.getBoolean(1)).isTrue();
    assertThat(row.getBoolean(2)).isTrue();
    assertThat(row.getString(3)).isEqualTo("{NULL,\"2020-01-01 01:02:03\"}");
  }

  @Test
  void aNullKeepsItsTypeUnlessAValueWouldHaveNone() throws SQLException {
    PreparedStatement query =
        connection.prepareStatement(
            "SELECT a + 1, b, ? + 1, ? < now() FROM (VALUES (?, ?)) v (a, b)");
    query.setNull(1, Types.VARCHAR);
    query.setNull(2, Types.TIMESTAMP);
    query.setNull(3, Types.INTEGER);
    query.setObject(4, null, Types.DATE);
    ResultSetMetaData columns = query.executeQuery().getMetaData();

    assertThat(columns.getColumnType(1)).isEqualTo(Types.INTEGER);
    assertThat(columns.getColumnType(2)).isEqualTo(Types.DATE);
  }

  @Test
  void aScaleRoundsDecimalsAlone() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT concat_ws(' ', ?, ?, ?)");
    query.setObject(1, 1.256, Types.NUMERIC, 2);
    query.setObject(2, new BigDecimal("7"), JDBCType.DECIMAL, 1);
    query.setObject(3, 1.256, Types.DOUBLE, 2);
    ResultSet row = query.executeQuery();

    assertThat(row.next()).isTrue();
    assertThat(row.getString(1)).isEqualTo("1.26 7.0 1.256");
    assertThatThrownBy(() -> query.setObject(1, 1, Types.NUMERIC, -1))
        .hasFieldOrPropertyWithValue("SQLState", "22023");
  }

  private ResultSet firstRow(String sql) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery(sql);
    assertThat(rows.next()).isTrue();
    return rows;
  }
}
