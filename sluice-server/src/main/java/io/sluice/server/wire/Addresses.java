package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/// The rules for where a process may listen.
public final class Addresses {
  private Addresses() {}

  /// Passwords cross no network in the clear.
  public static void requireSafe(InetSocketAddress address, @Nullable Tls tls) {
    if (address.isUnresolved()) {
      throw new SluiceException(
          SqlState.CONFIG_FILE_ERROR,
          "could not resolve \"%s\"".formatted(address.getHostString()));
    }
    if (tls == null && !address.getAddress().isLoopbackAddress()) {
      throw new SluiceException(
              SqlState.CONFIG_FILE_ERROR,
              "listening on %s needs TLS".formatted(address.getHostString()))
          .hint("Give --tls-cert and --tls-key.");
    }
  }

  public static SluiceException cannotListen(
      InetSocketAddress address, String option, IOException failure) {
    return new SluiceException(
            SqlState.IO_ERROR,
            "could not listen on %s:%d: %s"
                .formatted(address.getHostString(), address.getPort(), failure.getMessage()))
        .hint(option + " chooses another port.")
        .causedBy(failure);
  }
}
