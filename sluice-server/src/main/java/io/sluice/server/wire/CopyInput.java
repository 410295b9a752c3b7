package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Client;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Takes the rows of `COPY FROM STDIN` from the client.
final class CopyInput implements Client.Input {
  private final Requests requests;
  private final Replies replies;
  private @Nullable Hangup hangup;

  CopyInput(Requests requests, Replies replies) {
    this.requests = requests;
    this.replies = replies;
  }

  @Override
  public void receive(int columnCount, Consumer<ByteBuffer> receiver) {
    try {
      RowStream.announceCopy(replies, 'G', columnCount);
      replies.flush();
      for (Message message = requests.next(); message.type() != 'c'; message = requests.next()) {
        switch (message.type()) {
          case 'd' -> receiver.accept(message.rest());
          case 'f' ->
              throw new SluiceException(
                  SqlState.QUERY_CANCELED, "COPY from stdin failed: " + message.string());
          // A client may send these before it knows that its statement is a COPY.
          case 'H', 'S' -> {}
          default ->
              throw new Hangup(
                  Message.violation(
                      "unexpected message type %d during COPY from stdin"
                          .formatted((int) message.type())));
        }
      }
    } catch (Hangup last) {
      hangup = last;
      throw new SluiceException(SqlState.QUERY_CANCELED, "the connection has ended").causedBy(last);
    }
  }

  /// For after the statement has failed.
  void throwIfHungUp() {
    if (hangup != null) {
      throw hangup;
    }
  }
}
