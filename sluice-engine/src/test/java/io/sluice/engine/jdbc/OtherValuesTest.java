package io.sluice.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Period;
import javax.sql.rowset.serial.SerialClob;
import org.junit.jupiter.api.Test;

/// Values in the forms that are not their type's own: streams, large objects and spans of time.
class OtherValuesTest {
  @Test
  void streamsAndLargeObjectsAreHeldWhole() throws SQLException, IOException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:");
        PreparedStatement query = connection.prepareStatement("SELECT ?, ?, ?, NULL")) {
      query.setBinaryStream(1, new ByteArrayInputStream(new byte[] {1, 2, 3}), 2);
      query.setCharacterStream(2, new StringReader("größe"), 3);
      query.setClob(3, new SerialClob("whole".toCharArray()));
      ResultSet rows = query.executeQuery();
      rows.next();

      assertThat(rows.getBinaryStream(1)).hasBinaryContent(new byte[] {1, 2});
      assertThat(rows.getBlob(1).length()).isEqualTo(2);
      assertThat(rows.getCharacterStream(2).readAllAsString()).isEqualTo("grö");
      assertThat(rows.getClob(3).getSubString(2, 3)).isEqualTo("hol");
      assertThat(rows.getBlob(4)).isNull();
      assertThatThrownBy(() -> query.setCharacterStream(1, new StringReader("ab"), 3))
          .hasFieldOrPropertyWithValue("SQLState", "22023");
    }
  }

  @Test
  void durationsAndPeriodsAreIntervals() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:");
        PreparedStatement query = connection.prepareStatement("SELECT ?, ?")) {
      Duration duration = Duration.ofHours(-25).minusNanos(1000);
      query.setObject(1, duration);
      query.setObject(2, Period.of(1, 2, 3));
      ResultSet rows = query.executeQuery();
      rows.next();

      assertThat(rows.getString(1)).isEqualTo("-25:00:00.000001");
      assertThat(rows.getString(2)).isEqualTo("1 year 2 mons 3 days");
      assertThat(rows.getObject(1, Duration.class)).isEqualTo(duration);
      assertThat(rows.getObject(2, Period.class)).isEqualTo(Period.of(1, 2, 3));
      assertThatThrownBy(() -> rows.getObject(2, Duration.class))
          .hasFieldOrPropertyWithValue("SQLState", "22008");
      assertThatThrownBy(() -> query.setObject(1, Duration.ofSeconds(Long.MAX_VALUE)))
          .hasFieldOrPropertyWithValue("SQLState", "22008");
    }
  }
}
