package io.sluice.files.remote;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// One try of a request. The client's threads hand its body to a receiver until it is stopped.
final class Transfer implements HttpResponse.BodySubscriber<Void> {
  private static final int MAX_ERROR_BYTES = 4096;

  /// The rest of S3's error may quote the keys.
  private static final Pattern ERROR_CODE = Pattern.compile("<Code>([A-Za-z]{1,40})</Code>");

  private final Receiver receiver;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final CompletableFuture<Void> body = new CompletableFuture<>();
  private final StringBuilder errorText = new StringBuilder();
  private volatile long lastSignNanos = System.nanoTime();
  private @Nullable Future<?> exchange;
  private @Nullable Reply reply;
  private @Nullable Throwable failure;

  private Transfer(Receiver receiver) {
    this.receiver = receiver;
  }

  static Transfer start(HttpClient client, HttpRequest request, Receiver receiver) {
    Transfer transfer = new Transfer(receiver);
    CompletableFuture<?> exchange = client.sendAsync(request, transfer::begin);
    transfer.exchange = exchange;
    var _ =
        exchange.whenComplete(
            (_, failure) ->
                transfer.end(
                    failure instanceof CompletionException ? failure.getCause() : failure));
    return transfer;
  }

  /// Returns whether it has ended.
  boolean await(long millis) throws InterruptedException {
    boolean hasEnded = ended.await(millis, TimeUnit.MILLISECONDS);
    if (hasEnded) {
      stop();
    }
    return hasEnded;
  }

  /// Drops the connection, unless the body has come whole.
  void stop() {
    end(null);
    if (!body.isDone()) {
      requireNonNull(exchange).cancel(true);
    }
  }

  Duration silence() {
    return Duration.ofNanos(System.nanoTime() - lastSignNanos);
  }

  @Nullable Throwable failure() {
    return failure;
  }

  /// Once it has ended without a failure.
  Reply reply() {
    return requireNonNull(reply);
  }

  Optional<String> errorCode() {
    return ERROR_CODE.matcher(errorText).results().map(found -> found.group(1)).findFirst();
  }

  @Override
  public CompletionStage<Void> getBody() {
    return body;
  }

  @Override
  public void onSubscribe(java.util.concurrent.Flow.Subscription subscription) {
    subscription.request(Long.MAX_VALUE);
  }

  @Override
  public synchronized void onNext(List<ByteBuffer> buffers) {
    lastSignNanos = System.nanoTime();
    try {
      for (ByteBuffer bytes : buffers) {
        if (!hasEnded() && !(reply().isAnswer() ? receiver.accept(bytes) : keepOfError(bytes))) {
          end(null);
        }
      }
    } catch (IOException | RuntimeException refused) {
      end(refused);
    }
  }

  @Override
  public void onError(Throwable broken) {
    body.completeExceptionally(broken);
  }

  @Override
  public void onComplete() {
    body.complete(null);
  }

  private synchronized Transfer begin(HttpResponse.ResponseInfo head) {
    lastSignNanos = System.nanoTime();
    try {
      if (!hasEnded()) {
        reply = new Reply(head.statusCode(), head.headers());
        if (reply.isAnswer()) {
          receiver.begin(reply);
        }
      }
    } catch (IOException | RuntimeException refused) {
      end(refused);
    }
    return this;
  }

  private boolean keepOfError(ByteBuffer bytes) {
    errorText.append(StandardCharsets.ISO_8859_1.decode(bytes));
    return errorText.length() < MAX_ERROR_BYTES;
  }

  private boolean hasEnded() {
    return ended.getCount() == 0;
  }

  private synchronized void end(@Nullable Throwable cause) {
    if (!hasEnded()) {
      failure = cause;
      ended.countDown();
    }
  }
}
