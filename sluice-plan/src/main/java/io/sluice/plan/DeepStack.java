package io.sluice.plan;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/// Gives a deeply nested statement a thread whose stack is large enough for every stage that
/// recurses over it. Other statements stay on their caller's thread, however small its stack.
public final class DeepStack {
  /// The stack of every thread that may recurse over a statement. Only what is used takes memory.
  public static final long BYTES = 64L << 20;

  /// Bound within [#whenNeeded], to whether the thread has the large stack.
  private static final ScopedValue<Boolean> IS_DEEP = ScopedValue.newInstance();

  /// Unwinds to [#whenNeeded]. Whoever catches it on the way must throw it on.
  public static final class Needed extends Error {
    private Needed() {
      super("the statement needs a deep stack", null, false, false);
    }
  }

  private DeepStack() {}

  /// Runs the work here and, if it calls [#require], from its start on a deep stack. So it must
  /// change nothing before that call, and must not need a lock that the caller holds.
  public static <T> T whenNeeded(Supplier<T> work) {
    if (IS_DEEP.isBound()) {
      return work.get();
    }
    try {
      return ScopedValue.where(IS_DEEP, false).call(work::get);
    } catch (Needed _) {
      return onNewThread(() -> ScopedValue.where(IS_DEEP, true).call(work::get));
    }
  }

  public static void require() {
    if (!IS_DEEP.orElse(true)) {
      throw new Needed();
    }
  }

  /// Whether the present statement has had to move.
  public static boolean isInUse() {
    return IS_DEEP.orElse(false);
  }

  /// An interrupt is passed on, and the work still is waited for.
  private static <T> T onNewThread(Supplier<T> work) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Thread thread =
        Thread.ofPlatform()
            .name("sluice-deep")
            .daemon()
            .stackSize(BYTES)
            .start(
                () -> {
                  var _ = outcome.completeAsync(work, Runnable::run);
                });
    try {
      thread.join();
    } catch (InterruptedException _) {
      thread.interrupt();
      Thread.currentThread().interrupt();
    }
    try {
      return outcome.join();
    } catch (CompletionException failed) {
      throw SluiceException.from(requireNonNull(failed.getCause()));
    }
  }
}
