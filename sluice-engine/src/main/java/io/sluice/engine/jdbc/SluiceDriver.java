package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Opens `jdbc:sluice:` URLs. [DriverManager] finds it by itself.
public final class SluiceDriver implements Driver {
  static final int MAJOR_VERSION = 0;
  static final int MINOR_VERSION = 1;

  /// The version of the driver, which is that of the engine too.
  public static final String VERSION = MAJOR_VERSION + "." + MINOR_VERSION;

  static {
    try {
      DriverManager.registerDriver(new SluiceDriver());
    } catch (SQLException failure) {
      throw new ExceptionInInitializerError(failure);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    try {
      ConnectionOptions options = ConnectionOptions.parse(url, properties);
      return new SluiceConnection(options, OpenDatabase.acquire(options));
    } catch (SluiceException error) {
      throw SqlExceptions.of(error);
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(ConnectionOptions.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    var nodes = new DriverPropertyInfo(ConnectionOptions.NODES, "1");
    nodes.description = "The number of data nodes inside this JVM";
    var readOnly = new DriverPropertyInfo(ConnectionOptions.READ_ONLY, "false");
    readOnly.description = "Whether to open the directory only for reading, beside its writer";
    return new DriverPropertyInfo[] {nodes, readOnly};
  }

  @Override
  public int getMajorVersion() {
    return MAJOR_VERSION;
  }

  @Override
  public int getMinorVersion() {
    return MINOR_VERSION;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlExceptions.unsupported("logging");
  }
}
