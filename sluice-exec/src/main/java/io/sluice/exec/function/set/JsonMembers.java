package io.sluice.exec.function.set;

import static java.util.Objects.requireNonNull;

import io.sluice.data.json.JsonCursor;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import org.jspecify.annotations.Nullable;

/// The keys or the values of a JSON object, or the elements of an array.
final class JsonMembers extends SetKernel.OneByOne {
  private final Arguments in;
  private final JsonCursor.Kind container;
  private final boolean readsKeys;
  private @Nullable JsonCursor cursor;

  JsonMembers(Arguments in, JsonCursor.Kind container, boolean readsKeys) {
    this.in = in;
    this.container = container;
    this.readsKeys = readsKeys;
  }

  @Override
  public void start(int row) {
    cursor = JsonCursor.of(in.text(0), row).require(container);
  }

  @Override
  protected boolean appendNext(VectorBuilder out) {
    JsonCursor members = requireNonNull(cursor);
    if (!members.next()) {
      return false;
    }
    TextVectorBuilder text = (TextVectorBuilder) out;
    if (readsKeys) {
      members.writeKey(text.bytes());
      text.endValue();
    } else {
      members.value().appendTo(text, in.resultType().kind());
    }
    return true;
  }
}
