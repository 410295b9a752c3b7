package io.sluice.files.remote;

import static java.util.Objects.requireNonNull;

import java.net.http.HttpClient;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/// One node's HTTP client, which starts at the first request. Thread-safe.
final class Http implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  private @Nullable HttpClient client;
  private @Nullable ExecutorService threads;

  /// The caller awaits or abandons it.
  Call start(Resource resource, Receiver receiver) {
    return new Call(client(), resource, receiver);
  }

  /// With HTTP/1.1, ranges come over connections of their own, which is what makes S3 fast.
  private synchronized HttpClient client() {
    if (client == null) {
      threads =
          Executors.newCachedThreadPool(
              Thread.ofPlatform().name("sluice-http-", 0).daemon().factory());
      client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(CONNECT_TIMEOUT)
              .executor(threads)
              .build();
    }
    return client;
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.shutdownNow();
      client.close();
      requireNonNull(threads).close();
    }
  }
}
