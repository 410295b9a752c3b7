package io.sluice.server.wire;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeOid;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.engine.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Sends one result to the client, all at once or some rows at a time.
final class RowStream {

  private final Result result;
  private final Formats formats;
  private final Replies replies;
  private final Replies.ValueWriter[] writers;
  private final boolean isCopy;
  private @Nullable Chunk chunk;
  private int nextRow;
  private boolean hasSent;
  private long lastMaxRows;
  private @Nullable RowsAhead ahead;

  RowStream(Result result, Formats formats, Replies replies) {
    this.result = result;
    this.formats = formats;
    this.replies = replies;
    isCopy = result.copiedColumns().isPresent();
    result.warnings().forEach(replies::notice);
    writers =
        new Replies.ValueWriter[isCopy && !result.isBinaryCopy() ? 0 : result.fields().size()];
    if (givesRows()) {
      formats.requireFor(writers.length, "columns");
    }
    for (int column = 0; column < writers.length; column++) {
      SqlType type = result.fields().get(column).type();
      writers[column] =
          isCopy || formats.isBinary(column)
              ? BinaryForm.of(type)::write
              : TextForm.of(type, result.zone())::format;
    }
  }

  static void describe(List<Result.Field> fields, Formats formats, Replies replies) {
    formats.requireFor(fields.size(), "columns");
    Replies reply = replies.begin('T').count(fields.size());
    for (int column = 0; column < fields.size(); column++) {
      SqlType type = fields.get(column).type();
      Result.Origin origin = fields.get(column).origin();
      reply =
          reply
              .string(fields.get(column).name())
              .integer((int) origin.relation())
              .count(origin.column())
              .integer(TypeOid.oidOf(type))
              .count(TypeOid.lengthOf(type))
              .integer(TypeOid.modifierOf(type))
              .count(formats.isBinary(column) ? 1 : 0);
    }
    reply.end();
  }

  static void announceCopy(Replies replies, char type, int columnCount, boolean isBinary) {
    int format = isBinary ? 1 : 0;
    Replies reply = replies.begin(type).character(format).count(columnCount);
    for (int column = 0; column < columnCount; column++) {
      reply = reply.count(format);
    }
    reply.end();
  }

  /// False for a statement that only has a tag, and for `COPY`.
  boolean givesRows() {
    return result.hasRows() && !isCopy;
  }

  List<Result.Field> fields() {
    return result.fields();
  }

  /// Describes its rows, if it gives any.
  void describe() {
    if (givesRows()) {
      describe(result.fields(), formats, replies);
    }
  }

  /// Returns the command tag, or null if it has stopped at `maxRows`.
  @Nullable String send(long maxRows) {
    boolean isResumed = hasSent;
    hasSent = true;
    if (isCopy && !isResumed) {
      copy();
    }
    if (!givesRows()) {
      return result.commandTag();
    }
    lastMaxRows = maxRows;
    long sent = ahead == null ? 0 : ahead.send(maxRows, replies);
    while (sent < maxRows) {
      if (chunk == null || nextRow == chunk.rowCount()) {
        chunk = result.next();
        nextRow = 0;
      }
      if (chunk == null) {
        // As in PostgreSQL, the tag counts only the rows of the last request.
        return isResumed
            ? result.commandTag().replaceFirst("\\d+$", Long.toString(sent))
            : result.commandTag();
      }
      int count = (int) Math.min(chunk.rowCount() - nextRow, maxRows - sent);
      sendRows(chunk.columns(), nextRow, nextRow + count);
      nextRow += count;
      sent += count;
    }
    return null;
  }

  /// While the client works through some rows, encodes as many of the next as are there already.
  void workAhead(RowsAhead buffer) {
    ahead = buffer;
    try {
      while (buffer.wantsMore(lastMaxRows)) {
        if (chunk == null || nextRow == chunk.rowCount()) {
          if (!result.hasChunk()) {
            return;
          }
          chunk = requireNonNull(result.next());
          nextRow = 0;
        }
        buffer.add(chunk.columns(), nextRow++, writers);
      }
    } catch (SluiceException failure) {
      buffer.endWith(failure);
    }
  }

  private void sendRows(Vector[] columns, int from, int to) {
    for (int row = from; row < to; row++) {
      endWithRow(replies.begin('D'), columns, row);
    }
  }

  private void endWithRow(Replies message, Vector[] columns, int row) {
    Replies.appendRow(message.body(), columns, row, writers);
    message.end();
  }

  private void copy() {
    announceCopy(replies, 'H', result.copiedColumns().orElseThrow(), result.isBinaryCopy());
    if (result.isBinaryCopy()) {
      copyValues();
    } else {
      copyLines();
    }
    replies.empty('c');
  }

  /// As in PostgreSQL, the header shares a message with what follows it.
  private void copyValues() {
    boolean isFirst = true;
    for (Chunk rows = result.next(); rows != null; rows = result.next()) {
      for (int row = 0; row < rows.rowCount(); row++) {
        endWithRow(BinaryCopy.begin(replies, isFirst), rows.columns(), row);
        isFirst = false;
      }
    }
    BinaryCopy.begin(replies, isFirst).count(BinaryCopy.END).end();
  }

  private void copyLines() {
    for (Chunk lines = result.next(); lines != null; lines = result.next()) {
      TextVector text = (TextVector) lines.column(0);
      for (int row = 0; row < lines.rowCount(); row++) {
        replies.begin('d').body().append(text.bytes(), text.start(row), text.end(row));
        replies.character('\n').end();
      }
    }
  }
}
