package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeOid;
import io.sluice.engine.Description;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import io.sluice.plan.catalog.PreparedQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The messages of the extended protocol, with the statements and portals that they name.
final class ExtendedQueries {
  private static final String UNNAMED = "";

  private final Session session;
  private final Requests requests;
  private final Replies replies;
  private final Canceller canceller;
  private final Allowance allowance;
  private final Map<String, Prepared> statements = new HashMap<>();
  private final Map<String, Portal> portals = new HashMap<>();
  private long endedTransactions;
  private String currentText = "";

  /// The portal that has last stopped at its row limit. Only it has rows ahead, which bounds their
  /// memory.
  private @Nullable Suspended suspended;

  private record Suspended(Portal portal, RowStream rows, RowsAhead ahead) {}

  ExtendedQueries(
      Session session,
      Requests requests,
      Replies replies,
      Canceller canceller,
      Allowance allowance) {
    this.session = session;
    this.requests = requests;
    this.replies = replies;
    this.canceller = canceller;
    this.allowance = allowance;
  }

  void handle(Message message) {
    currentText = "";
    switch (message.type()) {
      case 'P' -> parse(message);
      case 'B' -> bind(message);
      case 'D' -> describe(message);
      case 'E' -> execute(message, null);
      default -> close(message);
    }
  }

  /// For when the client has its answers, and nothing else is to be done.
  void workAhead() {
    if (suspended != null) {
      suspended.rows.workAhead(suspended.ahead);
    }
  }

  /// The SQL that an error of the last message is about.
  String currentText() {
    return currentText;
  }

  void closeUnnamed() {
    closeStatement(UNNAMED);
    closePortal(UNNAMED);
  }

  void closePortals() {
    if (!portals.isEmpty()) {
      List.copyOf(portals.keySet()).forEach(this::closePortal);
    }
    endedTransactions = session.endedTransactions();
  }

  /// Portals end with their transaction, and statements when SQL says so.
  void noteCompleted(String commandTag) {
    if (commandTag.equals("DEALLOCATE ALL") || commandTag.equals("DISCARD ALL")) {
      List.copyOf(statements.keySet()).forEach(this::closeStatement);
    }
    if (endedTransactions != session.endedTransactions()) {
      closePortals();
    }
  }

  private void parse(Message message) {
    String name = message.string();
    currentText = message.string();
    List<SqlType> declared = new ArrayList<>();
    for (int left = message.count(); left > 0; left--) {
      int oid = message.integer();
      declared.add(
          TypeOid.typeOf(oid)
              .orElseThrow(
                  () -> SluiceException.unsupported("a parameter of the type with OID " + oid)));
    }
    message.end();
    if (name.equals(UNNAMED)) {
      closeStatement(name);
    }
    requireRoom(statements, name, SqlState.DUPLICATE_PREPARED_STATEMENT, "prepared statement");
    Prepared statement = new Prepared(currentText, declared);
    // A statement that is run at once and then forgotten is bound only when it runs.
    if (!name.equals(UNNAMED)
        || session.status() == Session.Status.ABORTED
        || requests.peek().type() != 'B') {
      var _ = statement.describe(session);
    }
    allowance.take(statement.heldBytes());
    statements.put(name, statement);
    replies.empty('1');
  }

  private void bind(Message message) {
    String name = message.string();
    Prepared statement = statement(message.string());
    if (name.equals(UNNAMED)) {
      closePortal(name);
    }
    requireRoom(portals, name, SqlState.DUPLICATE_CURSOR, "portal");
    Portal portal = new Portal(statement, message, session);
    allowance.take(portal.heldBytes);
    portals.put(name, portal);
    replies.empty('2');
  }

  private void describe(Message message) {
    boolean isStatement = namesStatement(message);
    String name = message.string();
    message.end();
    if (isStatement) {
      Description description = statement(name).describe(session);
      Replies reply = replies.begin('t').count(description.parameterTypes().size());
      description.parameterTypes().forEach(type -> reply.integer(TypeOid.oidOf(type)));
      reply.end();
      describeRows(description.fields(), Formats.TEXT);
    } else if (requests.peek().type() == 'E') {
      execute(requests.next(), portal(name));
    } else {
      describePortal(portal(name));
    }
  }

  private void describePortal(Portal portal) {
    describeRows(portal.statement.describe(session).fields(), portal.formats);
  }

  private void describeRows(@Nullable List<Result.Field> fields, Formats formats) {
    if (fields == null) {
      replies.empty('n');
    } else {
      RowStream.describe(fields, formats, replies);
    }
  }

  /// @param described a portal whose description is still owed, which running it gives for free
  private void execute(Message message, @Nullable Portal described) {
    String name = message.string();
    int maxRows = message.integer();
    message.end();
    boolean describesResult =
        described != null && described == portals.get(name) && described.statement.mayGiveRows();
    if (described != null && !describesResult) {
      describePortal(described);
    }
    Portal portal = portal(name);
    if (portal.statement.isEmpty()) {
      replies.empty('I');
      return;
    }
    // Statements between two Syncs are one transaction. A lone one commits by itself, and so can
    // run again after a conflict.
    if (!portal.hasStarted() && !session.isInTransaction() && requests.peek().type() != 'S') {
      session.beginImplicitly();
    }
    canceller.watch(portal.cancellation);

    RowStream rows = portal.start(session, replies);
    if (describesResult) {
      describeRows(rows.givesRows() ? rows.fields() : null, portal.formats);
    }
    String commandTag = rows.send(maxRows > 0 ? maxRows : Long.MAX_VALUE);
    if (commandTag == null) {
      replies.empty('s');
      if (suspended == null || suspended.portal != portal && suspended.ahead.isEmpty()) {
        suspended = new Suspended(portal, rows, new RowsAhead());
      }
    } else {
      replies.complete(commandTag);
      noteCompleted(commandTag);
    }
  }

  private void close(Message message) {
    boolean isStatement = namesStatement(message);
    String name = message.string();
    message.end();
    if (isStatement) {
      closeStatement(name);
    } else {
      closePortal(name);
    }
    replies.empty('3');
  }

  private Prepared statement(String name) {
    Prepared statement = statements.get(name);
    if (statement == null) {
      throw PreparedQuery.missing(name);
    }
    currentText = statement.sql();
    return statement;
  }

  private Portal portal(String name) {
    Portal portal = portals.get(name);
    if (portal == null) {
      throw new SluiceException(
          SqlState.INVALID_CURSOR_NAME, "portal \"%s\" does not exist".formatted(name));
    }
    currentText = portal.statement.sql();
    return portal;
  }

  private void closeStatement(String name) {
    Prepared statement = statements.remove(name);
    if (statement != null) {
      allowance.give(statement.heldBytes());
    }
  }

  private void closePortal(String name) {
    Portal portal = portals.remove(name);
    if (portal != null) {
      allowance.give(portal.heldBytes);
      portal.close();
      suspended = suspended != null && suspended.portal == portal ? null : suspended;
    }
  }

  private static boolean namesStatement(Message message) {
    char kind = message.character();
    if (kind != 'S' && kind != 'P') {
      throw Message.violation("invalid message subtype " + (int) kind);
    }
    return kind == 'S';
  }

  private static void requireRoom(
      Map<String, ?> named, String name, SqlState duplicate, String kind) {
    if (named.containsKey(name)) {
      throw new SluiceException(duplicate, "%s \"%s\" already exists".formatted(kind, name));
    }
    if (named.size() >= Limits.NAMED_OBJECTS) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a connection may have at most %d %ss".formatted(Limits.NAMED_OBJECTS, kind));
    }
  }
}
