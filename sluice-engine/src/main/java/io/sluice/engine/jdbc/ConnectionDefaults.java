package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.SqlExceptions.checkSupported;
import static io.sluice.engine.jdbc.SqlExceptions.unsupported;

import io.sluice.engine.Database;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Statement;
import java.sql.Struct;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/// The rest of a connection.
interface ConnectionDefaults extends Connection, WrapperDefaults {
  void checkOpen() throws SQLException;

  /// @param keys the `RETURNING` list that gives them
  PreparedStatement prepareWithKeys(String sql, String keys) throws SQLException;

  // spotless:off
  // Overloads
  @Override default Statement createStatement(int type, int concurrency) throws SQLException { return createStatement(type, concurrency, getHoldability()); }
  @Override default PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException { return prepareStatement(sql, type, concurrency, getHoldability()); }
  @Override default PreparedStatement prepareStatement(String sql, int keys) throws SQLException { return prepareWithKeys(sql, GeneratedKeys.list(keys)); }
  @Override default PreparedStatement prepareStatement(String sql, int[] keys) throws SQLException { return prepareWithKeys(sql, GeneratedKeys.list(keys)); }
  @Override default PreparedStatement prepareStatement(String sql, String[] keys) throws SQLException { return prepareWithKeys(sql, GeneratedKeys.list(keys)); }

  // Fixed answers
  @Override default String nativeSQL(String sql) throws SQLException { checkOpen(); return Escapes.translate(sql); }
  @Override default void setCatalog(String catalog) {}
  @Override default String getCatalog() throws SQLException { checkOpen(); return Database.NAME; }
  @Override default @Nullable SQLWarning getWarnings() { return null; }
  @Override default void clearWarnings() {}
  @Override default Map<String, Class<?>> getTypeMap() { return new HashMap<>(); }
  @Override default void setHoldability(int holdability) throws SQLException { checkSupported(holdability == ResultSet.HOLD_CURSORS_OVER_COMMIT, "closing cursors at commit"); }
  @Override default int getHoldability() { return ResultSet.HOLD_CURSORS_OVER_COMMIT; }
  @Override default void setClientInfo(Properties properties) throws SQLClientInfoException { setClientInfo(SluiceConnection.APPLICATION_NAME, properties.getProperty(SluiceConnection.APPLICATION_NAME)); }
  @Override default Properties getClientInfo() throws SQLException { Properties all = new Properties(); all.setProperty(SluiceConnection.APPLICATION_NAME, getClientInfo(SluiceConnection.APPLICATION_NAME)); return all; }

  // Not supported
  @Override default CallableStatement prepareCall(String sql) throws SQLException { throw unsupported("prepareCall"); }
  @Override default CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException { throw unsupported("prepareCall"); }
  @Override default void setTypeMap(Map<String, Class<?>> types) throws SQLException { throw unsupported("setTypeMap"); }
  @Override default CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException { throw unsupported("prepareCall"); }
  @Override default Clob createClob() throws SQLException { throw unsupported("createClob"); }
  @Override default Blob createBlob() throws SQLException { throw unsupported("createBlob"); }
  @Override default NClob createNClob() throws SQLException { throw unsupported("createNClob"); }
  @Override default SQLXML createSQLXML() throws SQLException { throw unsupported("createSQLXML"); }
  @Override default Struct createStruct(String type, Object[] values) throws SQLException { throw unsupported("createStruct"); }
  // spotless:on
}
