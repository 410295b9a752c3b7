package io.sluice.cluster.coordination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cluster.net.ClusterSecret;
import io.sluice.data.error.SluiceException;
import io.sluice.engine.directory.Contents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.ThrowableAssert;

/// A cluster of its own on the one service that all tests share. Closing it closes its processes.
public final class TestService implements AutoCloseable {
  public static final ClusterSecret SECRET = ClusterSecret.of(ClusterSecret.generate());
  static final Address ADDRESS = new Address("127.0.0.1", 1, 1);
  static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Ensemble SHARED = start();

  final Ensemble ensemble = new Ensemble(SHARED.addresses(), "/" + UUID.randomUUID(), true);
  private final List<Coordination> processes = new ArrayList<>();

  public static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  public static void await(BooleanSupplier condition) {
    for (long start = System.nanoTime();
        !condition.getAsBoolean();
        LockSupport.parkNanos(5_000_000)) {
      assertThat(Timing.hasPassed(PATIENCE, start)).as("has waited in vain").isFalse();
    }
  }

  public static void assertFails(String state, ThrowableAssert.ThrowingCallable action) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(
            SluiceException.class,
            failure ->
                assertThat(failure.state().code()).as(failure.getMessage()).isEqualTo(state));
  }

  /// A process, in a cluster of twelve shards with two replicas.
  Coordination process() {
    return process(ensemble);
  }

  Coordination processBehind(Relay relay) {
    return process(new Ensemble(List.of(relay.address()), ensemble.root(), true));
  }

  /// A process, which creates no cluster.
  public Coordination connect() {
    return connect(ensemble);
  }

  Coordination connect(Ensemble through) {
    processes.add(Coordination.connect(through, SECRET, PATIENCE));
    return processes.getLast();
  }

  @Override
  public void close() {
    processes.forEach(Coordination::close);
  }

  private Coordination process(Ensemble through) {
    Coordination process = connect(through);
    process.create(Contents.initial(12), 2);
    return process;
  }

  private static Ensemble start() {
    try {
      Path directory =
          Files.createTempDirectory(Files.createDirectories(Path.of("target")), "zookeeper");
      return EnsembleMember.start(directory, List.of(loopback(0)), 0, SECRET).ensemble();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
