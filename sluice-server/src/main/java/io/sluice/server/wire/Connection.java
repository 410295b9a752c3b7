package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.user.Logins;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One client, from its first byte to its last.
final class Connection {
  private static final SecureRandom RANDOM = new SecureRandom();

  /// Version 3.2 of the protocol allows a longer secret for cancelling.
  private static final int OLD_SECRET_BYTES = 4;

  private static final int SECRET_BYTES = 32;

  private final Service service;

  private final Line line;
  private final Replies replies;
  private final Canceller canceller = new Canceller();
  private volatile int sessionId;
  private volatile byte @Nullable [] secret;

  Connection(Service service, Line line) {
    this.service = service;

    this.line = line;
    replies = new Replies(line, service.limits.stallTime());
    line.limit(service.limits.loginTime(), Farewells.SLOW_LOGIN);
  }

  void run() {
    try (line) {
      try {
        open();
      } catch (Hangup hangup) {
        sayLast(hangup.reason());
      } catch (RuntimeException | Error failure) {
        sayLast(SluiceException.from(failure));
      }
    }
  }

  void cancel(Startup.Cancel request) {
    if (request.processId() != sessionId) {
      return;
    }
    ByteBuffer offered = request.secret().duplicate();
    byte[] bytes = new byte[offered.remaining()];
    offered.get(bytes);
    if (MessageDigest.isEqual(secret, bytes)) {
      canceller.cancel();
    }
  }

  void enforceDeadline() {
    line.enforceDeadline();
    if (line.endingReason() != null) {
      canceller.cancel();
    }
  }

  void end(SluiceException.Report reason) {
    line.end(reason);
    canceller.cancel();
  }

  private void open() {
    Startup startup = new Startup(line, replies, service.tls);
    switch (startup.read()) {
      case Startup.Cancel request -> service.cancel(request);
      case Startup.LogIn login -> {
        Service.Offer offer = service.offer();
        Optional<Logins.Login> known = offer.logins().find(login.user());
        new Scram(line, replies, startup.channelBinding())
            .authenticate(login.user(), known.map(Logins.Login::verifier));
        admit(offer.database(), login, known.orElseThrow().userId());
      }
    }
  }

  private void admit(Database database, Startup.LogIn login, long userId) {
    if (!login.database().equals(Database.NAME)) {
      throw new SluiceException(
              SqlState.INVALID_CATALOG_NAME,
              "database \"%s\" does not exist".formatted(login.database()))
          .hint("A server has one database, named %s.".formatted(Database.NAME));
    }
    if (!service.sessions.tryAcquire()) {
      throw new SluiceException(SqlState.TOO_MANY_CONNECTIONS, "sorry, too many clients already")
          .hint(
              "The limit is %d. --max-connections sets it."
                  .formatted(service.limits.connections()));
    }
    try (Conversation conversation =
        new Conversation(service, database, userId, login.settings(), line, replies, canceller)) {
      byte[] fresh = new byte[login.minorVersion() < 2 ? OLD_SECRET_BYTES : SECRET_BYTES];
      RANDOM.nextBytes(fresh);
      secret = fresh;
      sessionId = conversation.sessionId();
      replies.begin('K').integer(sessionId).bytes(fresh).end();
      line.liftLimit();
      conversation.run();
    } finally {
      service.sessions.release();
    }
  }

  private void sayLast(@Nullable SluiceException reason) {
    if (reason != null) {
      line.limit(service.limits.loginTime(), reason.report());
      try {
        replies.error("FATAL", reason.report(), 0);
        replies.flush();
      } catch (Hangup _) {
        // It has gone already.
      }
    }
  }
}
