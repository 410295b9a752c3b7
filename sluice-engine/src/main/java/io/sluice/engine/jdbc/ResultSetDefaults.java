package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.SqlExceptions.unsupported;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/// The rest of a result set that only goes forward and is only read.
interface ResultSetDefaults extends ResultSet, WrapperDefaults {
  // spotless:off
  // Overloads
  @Override default float getFloat(int column) throws SQLException { return (float) getDouble(column); }
  @Override default @Nullable Date getDate(int column) throws SQLException { return getDate(column, null); }
  @Override default @Nullable Time getTime(int column) throws SQLException { return getTime(column, null); }
  @Override default @Nullable Time getTime(String label) throws SQLException { return getTime(findColumn(label)); }
  @Override default @Nullable Time getTime(String label, Calendar calendar) throws SQLException { return getTime(findColumn(label), calendar); }
  @Override default @Nullable Array getArray(String label) throws SQLException { return getArray(findColumn(label)); }
  @Override default @Nullable Timestamp getTimestamp(int column) throws SQLException { return getTimestamp(column, null); }
  @Override default @Nullable String getString(String label) throws SQLException { return getString(findColumn(label)); }
  @Override default boolean getBoolean(String label) throws SQLException { return getBoolean(findColumn(label)); }
  @Override default byte getByte(String label) throws SQLException { return getByte(findColumn(label)); }
  @Override default short getShort(String label) throws SQLException { return getShort(findColumn(label)); }
  @Override default int getInt(String label) throws SQLException { return getInt(findColumn(label)); }
  @Override default long getLong(String label) throws SQLException { return getLong(findColumn(label)); }
  @Override default float getFloat(String label) throws SQLException { return getFloat(findColumn(label)); }
  @Override default double getDouble(String label) throws SQLException { return getDouble(findColumn(label)); }
  @Override default byte @Nullable [] getBytes(String label) throws SQLException { return getBytes(findColumn(label)); }
  @Override default @Nullable Date getDate(String label) throws SQLException { return getDate(findColumn(label)); }
  @Override default @Nullable Timestamp getTimestamp(String label) throws SQLException { return getTimestamp(findColumn(label)); }
  @Override default @Nullable Object getObject(String label) throws SQLException { return getObject(findColumn(label)); }
  @Override default @Nullable BigDecimal getBigDecimal(String label) throws SQLException { return getBigDecimal(findColumn(label)); }
  @Override default boolean isFirst() throws SQLException { return getRow() == 1; }
  @Override default void setFetchDirection(int direction) throws SQLException { getStatement().setFetchDirection(direction); }
  @Override default void setFetchSize(int rows) throws SQLException { getStatement().setFetchSize(rows); }
  @Override default int getFetchSize() throws SQLException { return getStatement().getFetchSize(); }
  @Override default @Nullable Date getDate(String label, Calendar calendar) throws SQLException { return getDate(findColumn(label), calendar); }
  @Override default @Nullable Timestamp getTimestamp(String label, Calendar calendar) throws SQLException { return getTimestamp(findColumn(label), calendar); }
  @Override default @Nullable String getNString(int column) throws SQLException { return getString(column); }
  @Override default @Nullable String getNString(String label) throws SQLException { return getNString(findColumn(label)); }
  @Override default <T> @Nullable T getObject(String label, Class<T> type) throws SQLException { return getObject(findColumn(label), type); }

  // Fixed answers
  @Override default @Nullable SQLWarning getWarnings() { return null; }
  @Override default void clearWarnings() {}
  @Override default int getFetchDirection() { return FETCH_FORWARD; }
  @Override default int getType() { return TYPE_FORWARD_ONLY; }
  @Override default int getConcurrency() { return CONCUR_READ_ONLY; }
  @Override default boolean rowUpdated() { return false; }
  @Override default boolean rowInserted() { return false; }
  @Override default boolean rowDeleted() { return false; }
  @Override default int getHoldability() { return HOLD_CURSORS_OVER_COMMIT; }

  // Other forms of a value
  @Deprecated @Override default @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException { BigDecimal number = getBigDecimal(column); return number == null ? null : number.setScale(scale, RoundingMode.HALF_UP); }
  @Override default @Nullable InputStream getAsciiStream(int column) throws SQLException { String text = getString(column); return text == null ? null : new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII)); }
  @Override default @Nullable InputStream getBinaryStream(int column) throws SQLException { byte[] bytes = getBytes(column); return bytes == null ? null : new ByteArrayInputStream(bytes); }
  @Deprecated @Override default @Nullable BigDecimal getBigDecimal(String label, int scale) throws SQLException { return getBigDecimal(findColumn(label), scale); }
  @Override default @Nullable InputStream getAsciiStream(String label) throws SQLException { return getAsciiStream(findColumn(label)); }
  @Override default @Nullable InputStream getBinaryStream(String label) throws SQLException { return getBinaryStream(findColumn(label)); }
  @Override default @Nullable Reader getCharacterStream(int column) throws SQLException { String text = getString(column); return text == null ? null : Reader.of(text); }
  @Override default @Nullable Reader getCharacterStream(String label) throws SQLException { return getCharacterStream(findColumn(label)); }
  @Override default @Nullable Object getObject(int column, Map<String, Class<?>> types) throws SQLException { SqlExceptions.checkSupported(types == null || types.isEmpty(), "a type map"); return getObject(column); }
  @Override default @Nullable Blob getBlob(int column) throws SQLException { byte[] bytes = getBytes(column); return bytes == null ? null : new SerialBlob(bytes); }
  @Override default @Nullable Clob getClob(int column) throws SQLException { String text = getString(column); return text == null ? null : new SerialClob(text.toCharArray()); }
  @Override default @Nullable Object getObject(String label, Map<String, Class<?>> types) throws SQLException { return getObject(findColumn(label), types); }
  @Override default @Nullable Blob getBlob(String label) throws SQLException { return getBlob(findColumn(label)); }
  @Override default @Nullable Clob getClob(String label) throws SQLException { return getClob(findColumn(label)); }
  @Override default @Nullable Reader getNCharacterStream(int column) throws SQLException { return getCharacterStream(column); }
  @Override default @Nullable Reader getNCharacterStream(String label) throws SQLException { return getNCharacterStream(findColumn(label)); }

  // Not supported
  @Deprecated @Override default InputStream getUnicodeStream(int column) throws SQLException { throw unsupported("getUnicodeStream"); }
  @Deprecated @Override default InputStream getUnicodeStream(String label) throws SQLException { throw unsupported("getUnicodeStream"); }
  @Override default String getCursorName() throws SQLException { throw unsupported("getCursorName"); }
  @Override default boolean isLast() throws SQLException { throw unsupported("isLast"); }
  @Override default void beforeFirst() throws SQLException { throw unsupported("beforeFirst"); }
  @Override default void afterLast() throws SQLException { throw unsupported("afterLast"); }
  @Override default boolean first() throws SQLException { throw unsupported("first"); }
  @Override default boolean last() throws SQLException { throw unsupported("last"); }
  @Override default boolean absolute(int rows) throws SQLException { throw unsupported("absolute"); }
  @Override default boolean relative(int rows) throws SQLException { throw unsupported("relative"); }
  @Override default boolean previous() throws SQLException { throw unsupported("previous"); }
  @Override default void updateNull(int column) throws SQLException { throw unsupported("updateNull"); }
  @Override default void updateBoolean(int column, boolean value) throws SQLException { throw unsupported("updateBoolean"); }
  @Override default void updateByte(int column, byte value) throws SQLException { throw unsupported("updateByte"); }
  @Override default void updateShort(int column, short value) throws SQLException { throw unsupported("updateShort"); }
  @Override default void updateInt(int column, int value) throws SQLException { throw unsupported("updateInt"); }
  @Override default void updateLong(int column, long value) throws SQLException { throw unsupported("updateLong"); }
  @Override default void updateFloat(int column, float value) throws SQLException { throw unsupported("updateFloat"); }
  @Override default void updateDouble(int column, double value) throws SQLException { throw unsupported("updateDouble"); }
  @Override default void updateBigDecimal(int column, BigDecimal value) throws SQLException { throw unsupported("updateBigDecimal"); }
  @Override default void updateString(int column, String value) throws SQLException { throw unsupported("updateString"); }
  @Override default void updateBytes(int column, byte[] value) throws SQLException { throw unsupported("updateBytes"); }
  @Override default void updateDate(int column, Date value) throws SQLException { throw unsupported("updateDate"); }
  @Override default void updateTime(int column, Time value) throws SQLException { throw unsupported("updateTime"); }
  @Override default void updateTimestamp(int column, Timestamp value) throws SQLException { throw unsupported("updateTimestamp"); }
  @Override default void updateAsciiStream(int column, InputStream value, int length) throws SQLException { throw unsupported("updateAsciiStream"); }
  @Override default void updateBinaryStream(int column, InputStream value, int length) throws SQLException { throw unsupported("updateBinaryStream"); }
  @Override default void updateCharacterStream(int column, Reader value, int length) throws SQLException { throw unsupported("updateCharacterStream"); }
  @Override default void updateObject(int column, Object value, int length) throws SQLException { throw unsupported("updateObject"); }
  @Override default void updateObject(int column, Object value) throws SQLException { throw unsupported("updateObject"); }
  @Override default void updateNull(String label) throws SQLException { throw unsupported("updateNull"); }
  @Override default void updateBoolean(String label, boolean value) throws SQLException { throw unsupported("updateBoolean"); }
  @Override default void updateByte(String label, byte value) throws SQLException { throw unsupported("updateByte"); }
  @Override default void updateShort(String label, short value) throws SQLException { throw unsupported("updateShort"); }
  @Override default void updateInt(String label, int value) throws SQLException { throw unsupported("updateInt"); }
  @Override default void updateLong(String label, long value) throws SQLException { throw unsupported("updateLong"); }
  @Override default void updateFloat(String label, float value) throws SQLException { throw unsupported("updateFloat"); }
  @Override default void updateDouble(String label, double value) throws SQLException { throw unsupported("updateDouble"); }
  @Override default void updateBigDecimal(String label, BigDecimal value) throws SQLException { throw unsupported("updateBigDecimal"); }
  @Override default void updateString(String label, String value) throws SQLException { throw unsupported("updateString"); }
  @Override default void updateBytes(String label, byte[] value) throws SQLException { throw unsupported("updateBytes"); }
  @Override default void updateDate(String label, Date value) throws SQLException { throw unsupported("updateDate"); }
  @Override default void updateTime(String label, Time value) throws SQLException { throw unsupported("updateTime"); }
  @Override default void updateTimestamp(String label, Timestamp value) throws SQLException { throw unsupported("updateTimestamp"); }
  @Override default void updateAsciiStream(String label, InputStream value, int length) throws SQLException { throw unsupported("updateAsciiStream"); }
  @Override default void updateBinaryStream(String label, InputStream value, int length) throws SQLException { throw unsupported("updateBinaryStream"); }
  @Override default void updateCharacterStream(String label, Reader value, int length) throws SQLException { throw unsupported("updateCharacterStream"); }
  @Override default void updateObject(String label, Object value, int length) throws SQLException { throw unsupported("updateObject"); }
  @Override default void updateObject(String label, Object value) throws SQLException { throw unsupported("updateObject"); }
  @Override default void insertRow() throws SQLException { throw unsupported("insertRow"); }
  @Override default void updateRow() throws SQLException { throw unsupported("updateRow"); }
  @Override default void deleteRow() throws SQLException { throw unsupported("deleteRow"); }
  @Override default void refreshRow() throws SQLException { throw unsupported("refreshRow"); }
  @Override default void cancelRowUpdates() throws SQLException { throw unsupported("cancelRowUpdates"); }
  @Override default void moveToInsertRow() throws SQLException { throw unsupported("moveToInsertRow"); }
  @Override default void moveToCurrentRow() throws SQLException { throw unsupported("moveToCurrentRow"); }
  @Override default Ref getRef(int column) throws SQLException { throw unsupported("getRef"); }
  @Override default Ref getRef(String label) throws SQLException { throw unsupported("getRef"); }
  @Override default URL getURL(int column) throws SQLException { throw unsupported("getURL"); }
  @Override default URL getURL(String label) throws SQLException { throw unsupported("getURL"); }
  @Override default void updateRef(int column, Ref value) throws SQLException { throw unsupported("updateRef"); }
  @Override default void updateRef(String label, Ref value) throws SQLException { throw unsupported("updateRef"); }
  @Override default void updateBlob(int column, Blob value) throws SQLException { throw unsupported("updateBlob"); }
  @Override default void updateBlob(String label, Blob value) throws SQLException { throw unsupported("updateBlob"); }
  @Override default void updateClob(int column, Clob value) throws SQLException { throw unsupported("updateClob"); }
  @Override default void updateClob(String label, Clob value) throws SQLException { throw unsupported("updateClob"); }
  @Override default void updateArray(int column, Array value) throws SQLException { throw unsupported("updateArray"); }
  @Override default void updateArray(String label, Array value) throws SQLException { throw unsupported("updateArray"); }
  @Override default RowId getRowId(int column) throws SQLException { throw unsupported("getRowId"); }
  @Override default RowId getRowId(String label) throws SQLException { throw unsupported("getRowId"); }
  @Override default void updateRowId(int column, RowId value) throws SQLException { throw unsupported("updateRowId"); }
  @Override default void updateRowId(String label, RowId value) throws SQLException { throw unsupported("updateRowId"); }
  @Override default void updateNString(int column, String value) throws SQLException { throw unsupported("updateNString"); }
  @Override default void updateNString(String label, String value) throws SQLException { throw unsupported("updateNString"); }
  @Override default void updateNClob(int column, NClob value) throws SQLException { throw unsupported("updateNClob"); }
  @Override default void updateNClob(String label, NClob value) throws SQLException { throw unsupported("updateNClob"); }
  @Override default NClob getNClob(int column) throws SQLException { throw unsupported("getNClob"); }
  @Override default NClob getNClob(String label) throws SQLException { throw unsupported("getNClob"); }
  @Override default SQLXML getSQLXML(int column) throws SQLException { throw unsupported("getSQLXML"); }
  @Override default SQLXML getSQLXML(String label) throws SQLException { throw unsupported("getSQLXML"); }
  @Override default void updateSQLXML(int column, SQLXML value) throws SQLException { throw unsupported("updateSQLXML"); }
  @Override default void updateSQLXML(String label, SQLXML value) throws SQLException { throw unsupported("updateSQLXML"); }
  @Override default void updateNCharacterStream(int column, Reader value, long length) throws SQLException { throw unsupported("updateNCharacterStream"); }
  @Override default void updateNCharacterStream(String label, Reader value, long length) throws SQLException { throw unsupported("updateNCharacterStream"); }
  @Override default void updateAsciiStream(int column, InputStream value, long length) throws SQLException { throw unsupported("updateAsciiStream"); }
  @Override default void updateBinaryStream(int column, InputStream value, long length) throws SQLException { throw unsupported("updateBinaryStream"); }
  @Override default void updateCharacterStream(int column, Reader value, long length) throws SQLException { throw unsupported("updateCharacterStream"); }
  @Override default void updateAsciiStream(String label, InputStream value, long length) throws SQLException { throw unsupported("updateAsciiStream"); }
  @Override default void updateBinaryStream(String label, InputStream value, long length) throws SQLException { throw unsupported("updateBinaryStream"); }
  @Override default void updateCharacterStream(String label, Reader value, long length) throws SQLException { throw unsupported("updateCharacterStream"); }
  @Override default void updateBlob(int column, InputStream value, long length) throws SQLException { throw unsupported("updateBlob"); }
  @Override default void updateBlob(String label, InputStream value, long length) throws SQLException { throw unsupported("updateBlob"); }
  @Override default void updateClob(int column, Reader value, long length) throws SQLException { throw unsupported("updateClob"); }
  @Override default void updateClob(String label, Reader value, long length) throws SQLException { throw unsupported("updateClob"); }
  @Override default void updateNClob(int column, Reader value, long length) throws SQLException { throw unsupported("updateNClob"); }
  @Override default void updateNClob(String label, Reader value, long length) throws SQLException { throw unsupported("updateNClob"); }
  @Override default void updateNCharacterStream(int column, Reader value) throws SQLException { throw unsupported("updateNCharacterStream"); }
  @Override default void updateNCharacterStream(String label, Reader value) throws SQLException { throw unsupported("updateNCharacterStream"); }
  @Override default void updateAsciiStream(int column, InputStream value) throws SQLException { throw unsupported("updateAsciiStream"); }
  @Override default void updateBinaryStream(int column, InputStream value) throws SQLException { throw unsupported("updateBinaryStream"); }
  @Override default void updateCharacterStream(int column, Reader value) throws SQLException { throw unsupported("updateCharacterStream"); }
  @Override default void updateAsciiStream(String label, InputStream value) throws SQLException { throw unsupported("updateAsciiStream"); }
  @Override default void updateBinaryStream(String label, InputStream value) throws SQLException { throw unsupported("updateBinaryStream"); }
  @Override default void updateCharacterStream(String label, Reader value) throws SQLException { throw unsupported("updateCharacterStream"); }
  @Override default void updateBlob(int column, InputStream value) throws SQLException { throw unsupported("updateBlob"); }
  @Override default void updateBlob(String label, InputStream value) throws SQLException { throw unsupported("updateBlob"); }
  @Override default void updateClob(int column, Reader value) throws SQLException { throw unsupported("updateClob"); }
  @Override default void updateClob(String label, Reader value) throws SQLException { throw unsupported("updateClob"); }
  @Override default void updateNClob(int column, Reader value) throws SQLException { throw unsupported("updateNClob"); }
  @Override default void updateNClob(String label, Reader value) throws SQLException { throw unsupported("updateNClob"); }
  // spotless:on
}
