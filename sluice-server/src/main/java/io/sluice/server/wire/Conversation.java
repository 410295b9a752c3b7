package io.sluice.server.wire;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.engine.Cancellation;
import io.sluice.engine.Client;
import io.sluice.engine.Database;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import io.sluice.sql.Script;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A client that has logged in, with its session. It answers one message after another.
final class Conversation implements AutoCloseable {
  /// The settings that clients are told of.
  private static final List<String> FIXED_SETTINGS =
      List.of(
          "client_encoding",
          "DateStyle",
          "IntervalStyle",
          "integer_datetimes",
          "server_encoding",
          "server_version",
          "standard_conforming_strings");

  private static final List<String> CHANGING_SETTINGS =
      List.of(
          "application_name",
          "default_transaction_read_only",
          "is_superuser",
          "search_path",
          "session_authorization",
          "TimeZone");

  private final Line line;
  private final Replies replies;
  private final Canceller canceller;
  private final Allowance allowance;
  private final Requests requests;
  private final CopyInput input;
  private final Session session;
  private final ExtendedQueries extended;
  private final Map<String, String> reported = new HashMap<>();

  Conversation(
      Service service,
      Database database,
      long userId,
      Map<String, String> settings,
      Line line,
      Replies replies,
      Canceller canceller) {
    this.line = line;
    this.replies = replies;
    this.canceller = canceller;
    allowance = new Allowance(service.messageBytesLeft);
    requests = new Requests(line, allowance, service.limits, this::isInTransaction);
    input = new CopyInput(requests, replies, allowance);
    session =
        database.connect(
            new Client(
                userId,
                settings,
                input,
                new Client.Remote(line.address(), () -> line.end(Farewells.SHUTDOWN))));
    extended = new ExtendedQueries(session, requests, replies, canceller, allowance);

    report("in_hot_standby", "off");
    FIXED_SETTINGS.forEach(name -> report(name, session.setting(name)));
  }

  int sessionId() {
    return session.id();
  }

  void run() {
    ready();
    while (true) {
      Message message = requests.next();
      switch (message.type()) {
        case 'X' -> {
          return;
        }
        case 'Q' -> query(message);
        case 'S', 'H' -> {
          if (message.type() == 'S') {
            ready();
          } else {
            flush();
          }
          extended.workAhead();
        }
        case 'F' -> {
          fail(SluiceException.unsupported("the fast path for function calls"), "", 0);
          ready();
        }
        // What a client still sends of a COPY that has failed.
        case 'd', 'c', 'f' -> {}
        case 'P', 'B', 'D', 'E', 'C' -> extend(message);
        default ->
            throw new Hangup(
                Message.violation("invalid frontend message type " + (int) message.type()));
      }
    }
  }

  @Override
  public void close() {
    try (allowance;
        session) {
      extended.closePortals();
    }
  }

  private boolean isInTransaction() {
    return session.isInTransaction();
  }

  /// Several statements in one message are one transaction, unless they say otherwise.
  private void query(Message message) {
    canceller.work();
    extended.closeUnnamed();
    String text = "";
    int offset = 0;
    try {
      text = message.string();
      message.end();
      List<Script.Piece> pieces = Script.split(text);
      if (pieces.isEmpty()) {
        replies.empty('I');
      }
      for (Script.Piece piece : pieces) {
        offset = piece.offset();
        if (pieces.size() > 1) {
          session.beginImplicitly();
        }
        run(piece.text(), piece == pieces.getLast());
      }
    } catch (SluiceException failure) {
      fail(failure, text, offset);
    }
    ready();
  }

  private void run(String sql, boolean isLast) {
    Cancellation cancellation = canceller.next();
    try (Result result = session.execute(sql, List.of(), cancellation)) {
      RowStream rows = new RowStream(result, Formats.TEXT, replies);
      rows.describe();
      String commandTag = requireNonNull(rows.send(Long.MAX_VALUE));
      if (isLast) {
        // A client must not be told of success and then of failure.
        session.endImplicitly(cancellation);
      }
      replies.complete(commandTag);
      extended.noteCompleted(commandTag);
    }
  }

  /// After an error, everything up to the next `Sync` is passed over.
  private void extend(Message message) {
    canceller.work();
    try {
      extended.handle(message);
    } catch (SluiceException failure) {
      fail(failure, extended.currentText(), 0);
      flush();
      while (requests.peek().type() != 'S' && requests.peek().type() != 'X') {
        requests.next();
      }
    }
  }

  private void fail(SluiceException failure, String text, int statementOffset) {
    input.throwIfHungUp();
    SluiceException ending = line.endingReason();
    if (ending != null) {
      throw new Hangup(ending);
    }
    session.abort();
    int offset = failure.report().offset();
    int position =
        offset < 0
            ? 0
            : text.codePointCount(0, Math.min(statementOffset + offset, text.length())) + 1;
    replies.error("ERROR", failure.report(), position);
  }

  private void ready() {
    try {
      session.endImplicitly(canceller.next());
    } catch (SluiceException failure) {
      fail(failure, "", 0);
      // A commit that was cancelled before it began has left the transaction open.
      session.endImplicitly(new Cancellation());
    }
    Session.Status status = session.status();
    if (status == Session.Status.IDLE) {
      extended.closePortals();
    }
    CHANGING_SETTINGS.forEach(name -> report(name, session.setting(name)));
    char code =
        switch (status) {
          case IDLE -> 'I';
          case IN_TRANSACTION -> 'T';
          case ABORTED -> 'E';
        };
    replies.begin('Z').character(code).end();
    flush();
  }

  private void flush() {
    canceller.rest();
    replies.flush();
  }

  private void report(String name, String value) {
    if (!value.equals(reported.put(name, value))) {
      replies.begin('S').string(name).string(value).end();
    }
  }
}
