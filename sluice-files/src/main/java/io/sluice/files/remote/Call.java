package io.sluice.files.remote;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exchange.task.Caller;
import io.sluice.plan.catalog.Urls;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A request, through its redirections and retries. It starts at once, and goes on beyond its first
/// try only while a thread awaits it. For one thread at a time.
final class Call {
  private static final int MAX_TRIES = 5;
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long MAX_PAUSE_SECONDS = 10;
  private static final long MAX_SILENCE_SECONDS = 30;
  private static final long POLL_MILLIS = 20;

  private final HttpClient client;
  private final Resource original;
  private final Receiver receiver;
  private Resource resource;
  private Transfer transfer;
  private int failures;
  private long keptBytes;
  private boolean isDone;

  Call(HttpClient client, Resource resource, Receiver receiver) {
    this.client = client;
    this.resource = resource;
    this.receiver = receiver;
    original = resource;
    transfer = send();
  }

  /// Whether it returns or throws, the receiver gets nothing afterwards.
  void await(Runnable checkpoint) {
    try {
      while (!isDone) {
        isDone = conclude(checkpoint);
        if (!isDone) {
          transfer = send();
        }
      }
    } catch (InterruptedException interrupted) {
      throw Caller.cancelledBy(interrupted);
    } finally {
      abandon();
    }
  }

  void abandon() {
    transfer.stop();
  }

  private Transfer send() {
    try {
      HttpRequest.Builder request =
          resource.request().header("Accept-Encoding", "identity").header("User-Agent", "Sluice");
      String range = receiver.range();
      if (range != null) {
        request.header("Range", "bytes=" + range);
      }
      return Transfer.start(client, request.build(), receiver);
    } catch (IllegalArgumentException _) {
      throw Resource.invalid(resource.name(), "it or a key has a character that HTTP cannot carry");
    }
  }

  /// Waits for one try, and returns whether it was the last.
  private boolean conclude(Runnable checkpoint) throws InterruptedException {
    Throwable failure = awaitTransfer(checkpoint);
    if (receiver.keptBytes() > keptBytes) {
      keptBytes = receiver.keptBytes();
      failures = 0;
    }
    if (failure instanceof SluiceException coded) {
      throw coded;
    }
    if (failure != null) {
      retryOrFail(
          isPassing(failure), failed(SqlState.IO_ERROR, describe(failure)), null, checkpoint);
      return false;
    }
    Reply reply = transfer.reply();
    if (reply.isAnswer()) {
      if (!receiver.wantsMore()) {
        return true;
      }
      retryOrFail(
          true, failed(SqlState.IO_ERROR, "the server sent too few bytes"), "0", checkpoint);
      return false;
    }
    Resource next =
        reply.isRedirect() ? resource.redirectedTo(requireNonNull(reply.header("Location"))) : null;
    if (next != null) {
      resource = next;
    } else {
      retryOrFail(reply.isWorthRetrying(), refusal(reply), reply.header("Retry-After"), checkpoint);
    }
    return false;
  }

  private @Nullable Throwable awaitTransfer(Runnable checkpoint) throws InterruptedException {
    while (!transfer.await(POLL_MILLIS)) {
      checkpoint.run();
      if (transfer.silence().toSeconds() >= MAX_SILENCE_SECONDS) {
        transfer.stop();
        return new IOException("the server sent nothing for " + MAX_SILENCE_SECONDS + " seconds");
      }
    }
    return transfer.failure();
  }

  private void retryOrFail(
      boolean mayPass, SluiceException error, @Nullable String retryAfter, Runnable checkpoint)
      throws InterruptedException {
    if (!mayPass) {
      throw error;
    }
    if (++failures == MAX_TRIES) {
      throw error.detail("It was tried " + MAX_TRIES + " times.");
    }
    long pauseMillis =
        retryAfter != null && retryAfter.matches("\\d{1,9}")
            ? TimeUnit.SECONDS.toMillis(Math.min(Long.parseLong(retryAfter), MAX_PAUSE_SECONDS))
            : ThreadLocalRandom.current().nextLong(FIRST_PAUSE_MILLIS / 2, FIRST_PAUSE_MILLIS)
                << failures;
    for (; pauseMillis > 0; pauseMillis -= POLL_MILLIS) {
      checkpoint.run();
      Thread.sleep(POLL_MILLIS);
    }
    resource = original;
  }

  private SluiceException refusal(Reply reply) {
    SqlState state =
        switch (reply.status()) {
          case HttpURLConnection.HTTP_NOT_FOUND, HttpURLConnection.HTTP_GONE ->
              SqlState.UNDEFINED_FILE;
          case HttpURLConnection.HTTP_UNAUTHORIZED, HttpURLConnection.HTTP_FORBIDDEN ->
              SqlState.INSUFFICIENT_PRIVILEGE;
          default -> SqlState.IO_ERROR;
        };
    String reason =
        "HTTP status "
            + reply.status()
            + transfer.errorCode().map(code -> " (" + code + ")").orElse("");
    return resource.explain(
        failed(
            state, reply.isRedirect() ? reason + ", a redirection that is not followed" : reason),
        reply);
  }

  private SluiceException failed(SqlState state, String reason) {
    return new SluiceException(
        state, "could not read \"%s\": %s".formatted(resource.name(), reason));
  }

  private static boolean isPassing(Throwable failure) {
    return failure instanceof IOException
        && !hasCause(failure, CertificateException.class)
        && !hasCause(failure, UnresolvedAddressException.class);
  }

  private static String describe(Throwable failure) {
    if (hasCause(failure, UnresolvedAddressException.class)) {
      return "the host is unknown";
    }
    if (hasCause(failure, CertificateException.class)) {
      return "the server's certificate is not trusted, or is not for this host";
    }
    if (hasCause(failure, ConnectException.class)) {
      return "the server takes no connection";
    }
    return Urls.redactIn(
        Objects.requireNonNullElse(failure.getMessage(), "the connection broke"), "...");
  }

  private static boolean hasCause(Throwable failure, Class<?> kind) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(kind::isInstance);
  }
}
