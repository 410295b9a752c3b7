package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.SqlExceptions.unsupported;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Objects;

/// The rest of a prepared statement.
interface PreparedStatementDefaults extends PreparedStatement, WrapperDefaults {
  // spotless:off
  // Overloads
  @Override default int executeUpdate() throws SQLException { return StatementDefaults.narrow(executeLargeUpdate()); }
  @Override default void setNull(int number, int type) throws SQLException { setObject(number, null, type); }
  @Override default void setBoolean(int number, boolean value) throws SQLException { setObject(number, value); }
  @Override default void setByte(int number, byte value) throws SQLException { setObject(number, value); }
  @Override default void setShort(int number, short value) throws SQLException { setObject(number, value); }
  @Override default void setInt(int number, int value) throws SQLException { setObject(number, value); }
  @Override default void setLong(int number, long value) throws SQLException { setObject(number, value); }
  @Override default void setFloat(int number, float value) throws SQLException { setObject(number, value); }
  @Override default void setDouble(int number, double value) throws SQLException { setObject(number, value); }
  @Override default void setBigDecimal(int number, BigDecimal value) throws SQLException { setObject(number, value); }
  @Override default void setString(int number, String value) throws SQLException { setObject(number, value); }
  @Override default void setBytes(int number, byte[] value) throws SQLException { setObject(number, value); }
  @Override default void setDate(int number, Date value) throws SQLException { setObject(number, value); }
  @Override default void setTime(int number, Time value) throws SQLException { setObject(number, value); }
  @Override default void setArray(int number, Array value) throws SQLException { setObject(number, value); }
  @Override default void setTimestamp(int number, Timestamp value) throws SQLException { setObject(number, value); }
  @Override default void setNull(int number, int type, String typeName) throws SQLException { setObject(number, null, type); }
  @Override default void setNString(int number, String value) throws SQLException { setObject(number, value); }
  @Override default void setObject(int number, Object value, SQLType type, int scale) throws SQLException { setObject(number, value, type.getVendorTypeNumber(), scale); }
  @Override default void setObject(int number, Object value, SQLType type) throws SQLException { setObject(number, value, type.getVendorTypeNumber()); }

  // Streams and large objects
  @Override default void setAsciiStream(int number, InputStream value, int length) throws SQLException { setObject(number, StreamedValues.ascii(value, length)); }
  @Override default void setBinaryStream(int number, InputStream value, int length) throws SQLException { setObject(number, StreamedValues.bytes(value, length)); }
  @Override default void setCharacterStream(int number, Reader value, int length) throws SQLException { setObject(number, StreamedValues.text(value, length)); }
  @Override default void setBlob(int number, Blob value) throws SQLException { setObject(number, StreamedValues.bytes(value)); }
  @Override default void setClob(int number, Clob value) throws SQLException { setObject(number, StreamedValues.text(value)); }
  @Override default void setURL(int number, URL value) throws SQLException { setObject(number, Objects.toString(value, null)); }
  @Override default void setNCharacterStream(int number, Reader value, long length) throws SQLException { setObject(number, StreamedValues.text(value, length)); }
  @Override default void setNClob(int number, NClob value) throws SQLException { setObject(number, StreamedValues.text(value)); }
  @Override default void setClob(int number, Reader value, long length) throws SQLException { setObject(number, StreamedValues.text(value, length)); }
  @Override default void setBlob(int number, InputStream value, long length) throws SQLException { setObject(number, StreamedValues.bytes(value, length)); }
  @Override default void setNClob(int number, Reader value, long length) throws SQLException { setObject(number, StreamedValues.text(value, length)); }
  @Override default void setAsciiStream(int number, InputStream value, long length) throws SQLException { setObject(number, StreamedValues.ascii(value, length)); }
  @Override default void setBinaryStream(int number, InputStream value, long length) throws SQLException { setObject(number, StreamedValues.bytes(value, length)); }
  @Override default void setCharacterStream(int number, Reader value, long length) throws SQLException { setObject(number, StreamedValues.text(value, length)); }
  @Override default void setAsciiStream(int number, InputStream value) throws SQLException { setObject(number, StreamedValues.ascii(value, StreamedValues.ALL)); }
  @Override default void setBinaryStream(int number, InputStream value) throws SQLException { setObject(number, StreamedValues.bytes(value, StreamedValues.ALL)); }
  @Override default void setCharacterStream(int number, Reader value) throws SQLException { setObject(number, StreamedValues.text(value, StreamedValues.ALL)); }
  @Override default void setNCharacterStream(int number, Reader value) throws SQLException { setObject(number, StreamedValues.text(value, StreamedValues.ALL)); }
  @Override default void setClob(int number, Reader value) throws SQLException { setObject(number, StreamedValues.text(value, StreamedValues.ALL)); }
  @Override default void setBlob(int number, InputStream value) throws SQLException { setObject(number, StreamedValues.bytes(value, StreamedValues.ALL)); }
  @Override default void setNClob(int number, Reader value) throws SQLException { setObject(number, StreamedValues.text(value, StreamedValues.ALL)); }

  // Not supported
  @Deprecated @Override default void setUnicodeStream(int number, InputStream value, int length) throws SQLException { throw unsupported("setUnicodeStream"); }
  @Override default void setRef(int number, Ref value) throws SQLException { throw unsupported("setRef"); }
  @Override default void setRowId(int number, RowId value) throws SQLException { throw unsupported("setRowId"); }
  @Override default void setSQLXML(int number, SQLXML value) throws SQLException { throw unsupported("setSQLXML"); }
  // spotless:on
}
