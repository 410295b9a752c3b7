package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.engine.Cancellation;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.Catalog;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A prepared statement with its values, which starts when its first rows are asked for.
final class Portal implements AutoCloseable {
  final Prepared statement;
  final Formats formats;
  final long heldBytes;
  final Cancellation cancellation = new Cancellation();

  private final List<Expr.Literal> parameters;
  private @Nullable Result result;
  private @Nullable RowStream rows;

  /// Reads the rest of a `Bind` message.
  Portal(Prepared statement, Message bind, Session session) {
    this.statement = statement;
    heldBytes = statement.heldBytes() + 2L * bind.length();
    Formats given = Formats.read(bind);
    int count = bind.count();
    given.requireFor(count, "parameters");
    List<SqlType> types = statement.parameterTypes(session);
    if (count != types.size()) {
      throw Message.violation(
          "bind message supplies %d parameters, but the prepared statement requires %d"
              .formatted(count, types.size()));
    }
    parameters = new ArrayList<>(count);
    for (SqlType type : types) {
      ByteBuffer bytes = bind.value();
      try {
        parameters.add(
            new Expr.Literal(
                type,
                bytes == null
                    ? null
                    : value(type, bytes, given.isBinary(parameters.size()), session)));
      } catch (SluiceException failure) {
        throw failure.context("parameter $" + (parameters.size() + 1));
      }
    }
    formats = Formats.read(bind);
    bind.end();
  }

  boolean hasStarted() {
    return result != null;
  }

  /// Runs the statement, unless that has been done.
  RowStream start(Session session, Replies replies) {
    if (result == null) {
      result = session.execute(statement.sql(), parameters, cancellation);
      RowStream started = new RowStream(result, formats, replies);
      statement.requireAsDescribed(started);
      rows = started;
    } else if (rows == null || !rows.givesRows()) {
      throw new SluiceException(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "the portal cannot be run again");
    } else if (session.status() == Session.Status.ABORTED) {
      throw Catalog.transactionIsAborted();
    }
    return rows;
  }

  @Override
  public void close() {
    if (result != null) {
      result.close();
    }
  }

  private static Object value(SqlType type, ByteBuffer bytes, boolean isBinary, Session session) {
    return isBinary
        ? BinaryForm.of(type).readWhole(bytes)
        : BinaryForm.parse(TextForm.of(type, session.zone()), bytes);
  }
}
