package io.sluice.files.json;

import com.fasterxml.jackson.core.JsonToken;
import io.sluice.data.array.ArrayCodec;
import io.sluice.data.json.JsonCursor;
import io.sluice.data.json.JsonSyntax;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.files.guess.AmbiguousDates;
import io.sluice.files.guess.GuessErrors;
import io.sluice.files.guess.GuessedType;
import io.sluice.plan.catalog.ColumnDefinition;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// Turns JSON values into those of one column.
final class ValueParser {
  private final ColumnDefinition column;
  private final boolean isGuessed;
  private final @Nullable GuessedType guess;
  private final TextForm form;
  private final VectorBuilder out;
  private final ByteBuilder text = new ByteBuilder(Allocator.HEAP, 64);
  private final @Nullable ValueParser elements;

  ValueParser(ColumnDefinition column, boolean isGuessed, ZoneId zone, Allocator allocator) {
    this.column = column;
    this.isGuessed = isGuessed;
    SqlType type = column.type();
    guess = isGuessed ? GuessedType.of(type) : null;
    form = TextForm.of(type, zone);
    out = VectorBuilder.of(type, allocator, Chunk.MAX_ROWS);
    elements =
        type.kind() == TypeKind.ARRAY
            ? new ValueParser(
                new ColumnDefinition(column.name(), type.elementType(), false),
                false,
                zone,
                allocator)
            : null;
  }

  VectorBuilder out() {
    return out;
  }

  void append(ObjectReader.@Nullable Value value) {
    if (value == null) {
      out.appendNull();
      return;
    }
    text.setLength(0);
    text.append(value.text());
    if (isGuessed && !fits(value)) {
      throw GuessErrors.doesNotFit(value.text(), column);
    }
    if (elements != null && value.kind() == JsonToken.START_ARRAY) {
      appendArray(elements);
      return;
    }
    if (isJson() && value.kind() == JsonToken.VALUE_STRING) {
      JsonSyntax.quote(text, 0);
    }
    appendText();
  }

  private void appendText() {
    if (guess == null && AmbiguousDates.mayOccurIn(column.type())) {
      AmbiguousDates.refuse(column.type(), text.bytes(), 0, text.length());
    }
    form.parse(text.bytes(), 0, text.length(), out);
  }

  private boolean isJson() {
    return column.type().kind() == TypeKind.JSON || column.type().kind() == TypeKind.JSONB;
  }

  private boolean fits(ObjectReader.Value value) {
    JsonCursor.Kind kind = KeySample.kindOf(column.type());
    return kind == null
        || kind == KeySample.kindOf(value.kind())
            && (guess == null || text.length() > 0 && guess.admits(text.bytes(), 0, text.length()));
  }

  private void appendArray(ValueParser items) {
    items.out.clear();
    for (JsonCursor array = new JsonCursor(text.bytes(), 0, text.length()); array.next(); ) {
      JsonCursor.Value item = array.value();
      byte first = item.bytes()[item.start()];
      items.text.setLength(0);
      if (first == 'n') {
        items.out.appendNull();
        continue;
      }
      if (first == '"' && !items.isJson()) {
        JsonSyntax.unquote(item.bytes(), item.start(), item.end(), items.text);
      } else {
        items.text.append(item.bytes(), item.start(), item.end());
      }
      items.appendText();
    }
    TextVectorBuilder arrays = (TextVectorBuilder) out;
    ArrayCodec.of(column.type()).write(items.out.build(), 0, items.out.size(), arrays.bytes());
    arrays.endValue();
  }
}
