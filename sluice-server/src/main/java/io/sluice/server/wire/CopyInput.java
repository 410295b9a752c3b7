package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.engine.Client;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Takes the rows of `COPY FROM STDIN` from the client.
final class CopyInput implements Client.Input {
  private final Requests requests;
  private final Replies replies;
  private final Allowance allowance;
  private @Nullable Hangup hangup;

  CopyInput(Requests requests, Replies replies, Allowance allowance) {
    this.requests = requests;
    this.replies = replies;
    this.allowance = allowance;
  }

  @Override
  public void receive(int columnCount, Consumer<ByteBuffer> receiver) {
    copy(
        columnCount,
        false,
        () -> {
          for (ByteBuffer data = nextData(); data != null; data = nextData()) {
            receiver.accept(data);
          }
        });
  }

  @Override
  public void receiveBinary(List<SqlType> types, Consumer<ByteBuffer> receiver) {
    copy(
        types.size(),
        true,
        () -> new BinaryCopy(types, this::nextData, allowance).toLines(receiver));
  }

  /// For after the statement has failed.
  void throwIfHungUp() {
    if (hangup != null) {
      throw hangup;
    }
  }

  private void copy(int columnCount, boolean isBinary, Runnable reader) {
    try {
      RowStream.announceCopy(replies, 'G', columnCount, isBinary);
      replies.flush();
      reader.run();
    } catch (Hangup last) {
      hangup = last;
      throw new SluiceException(SqlState.QUERY_CANCELED, "the connection has ended").causedBy(last);
    }
  }

  /// Null when the client is done.
  private @Nullable ByteBuffer nextData() {
    while (true) {
      Message message = requests.next();
      switch (message.type()) {
        case 'd' -> {
          return message.rest();
        }
        case 'c' -> {
          return null;
        }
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
  }
}
