package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.Role;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Who a session serves.
///
/// @param userId the id of its role, which has proved who it is
/// @param settings values by their names, which the session starts with and which `RESET` restores
/// @param input supplies the rows of `COPY FROM STDIN`
/// @param remote null inside this process
public record Client(
    long userId, Map<String, String> settings, Input input, @Nullable Remote remote) {
  /// A program in this JVM.
  public static final Client EMBEDDED =
      new Client(
          Role.ADMINISTRATOR_ID,
          Map.of(),
          (_, _) -> {
            throw SluiceException.unsupported("COPY FROM STDIN without a server")
                .hint("Name a file.");
          });

  /// The bytes that a client sends for one statement.
  @FunctionalInterface
  public interface Input {
    /// Hands all of them to the receiver. Its failures are [SluiceException]s.
    void receive(int columnCount, Consumer<ByteBuffer> receiver);

    /// Takes rows in the binary format, and hands them over as lines of the text format.
    default void receiveBinary(List<SqlType> types, Consumer<ByteBuffer> receiver) {
      throw binaryNeedsServer();
    }
  }

  /// @param hangUp makes the server tell the client that it has been ended, and close its session
  public record Remote(InetSocketAddress address, Runnable hangUp) {}

  static SluiceException binaryNeedsServer() {
    return SluiceException.unsupported("FORMAT binary without a server")
        .hint("The formats here are text and csv.");
  }

  public Client(long userId, Map<String, String> settings, Input input) {
    this(userId, settings, input, null);
  }

  public Client {
    settings = Map.copyOf(settings);
  }
}
