package io.sluice.cluster.coordination;

import static java.util.Objects.requireNonNull;

import io.sluice.cluster.net.ClusterSecret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.cert.CertificateException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.zookeeper.ClientCnxnSocketNetty;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.auth.X509AuthenticationProvider;
import org.jspecify.annotations.Nullable;

/// Mutual TLS under the identity that the cluster's secret gives, on every port of Sluice's own
/// ensemble. ZooKeeper takes keys from files or from a class that it makes by name. This is that
/// class, so that no key is written to disk.
public final class EnsembleTls implements Supplier<SSLContext> {
  private static final String PURPOSE = "zookeeper";
  private static final String SUPPLIER = "context.supplier.class";
  private static final int PROBE_MILLIS = 2000;

  /// ZooKeeper's server has one configuration to a JVM.
  private static volatile @Nullable SSLContext ofServer;

  /// That of the client whose configuration this thread has just asked for the supplier.
  private static final ThreadLocal<@Nullable SSLContext> OF_CLIENT = new ThreadLocal<>();

  /// ZooKeeper's own provider would check the certificate a second time, against a file.
  public static final class Provider extends X509AuthenticationProvider {
    public Provider() {
      super(null, null);
    }

    @Override
    public KeeperException.Code handleAuthentication(ServerCnxn connection, byte[] data) {
      return connection.getClientCertificateChain() == null
          ? KeeperException.Code.AUTHFAILED
          : KeeperException.Code.OK;
    }
  }

  public EnsembleTls() {}

  @Override
  public SSLContext get() {
    SSLContext ofClient = OF_CLIENT.get();
    OF_CLIENT.remove();
    return ofClient != null ? ofClient : requireNonNull(ofServer);
  }

  static SSLContext contextOf(ClusterSecret secret) {
    return secret.tls(PURPOSE);
  }

  static void configureServer(ClusterSecret secret) {
    ofServer = contextOf(secret);
    configure("zookeeper.ssl.", System::setProperty);
    configure("zookeeper.ssl.quorum.", System::setProperty);
    System.setProperty("zookeeper.authProvider.x509", Provider.class.getName());
  }

  static ZKClientConfig clientConfig(SSLContext context) {
    ZKClientConfig config =
        new ZKClientConfig() {
          @Override
          public String getProperty(String key) {
            if (key.endsWith(SUPPLIER)) {
              OF_CLIENT.set(context);
            }
            return super.getProperty(key);
          }
        };
    configure("zookeeper.ssl.", config::setProperty);
    config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
    return secure(config);
  }

  static ZKClientConfig secure(ZKClientConfig config) {
    config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
    config.setProperty(
        ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, ClientCnxnSocketNetty.class.getName());
    return config;
  }

  /// ZooKeeper's client reports a failed handshake as it does a server that is down.
  static boolean hasOtherSecret(InetSocketAddress member, SSLContext context) {
    try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket()) {
      socket.setSoTimeout(PROBE_MILLIS);
      socket.connect(Ensemble.resolve(member), PROBE_MILLIS);
      socket.startHandshake();
      return false;
    } catch (IOException failure) {
      return failure.getCause() instanceof CertificateException;
    }
  }

  private static void configure(String prefix, BiConsumer<String, String> property) {
    property.accept(prefix + SUPPLIER, EnsembleTls.class.getName());
    property.accept(prefix + "enabledProtocols", "TLSv1.3");
    property.accept(prefix + "clientAuth", "need");
    // The certificate stands for the secret, not for a host.
    property.accept(prefix + "hostnameVerification", "false");
  }
}
