package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import org.jspecify.annotations.Nullable;

/// Text as a table stores it. It can be filtered, exchanged and stored again as it is; whatever
/// reads its values gets them from [#decompress] first.
///
/// @param encoded each row's symbol codes
/// @param lengths each row's bytes once decoded, which for a NULL row too match its codes
public record CompressedTextVector(TextVector encoded, long[] lengths, SymbolTable symbols)
    implements Vector {
  @Override
  public boolean @Nullable [] nulls() {
    return encoded.nulls();
  }

  @Override
  public CompressedTextVector withNulls(boolean @Nullable [] nulls) {
    return new CompressedTextVector(encoded.withNulls(nulls), lengths, symbols);
  }

  @Override
  public CompressedTextVector gather(int[] positions, int count, Allocator allocator) {
    return new CompressedTextVector(
        encoded.gather(positions, count, allocator),
        Lanes.gather(lengths, positions, count, allocator),
        symbols);
  }

  @Override
  public CompressedTextVector copy(int from, int count, Allocator allocator) {
    return new CompressedTextVector(
        encoded.copy(from, count, allocator), Lanes.copy(lengths, from, count, allocator), symbols);
  }

  @Override
  public TextVector decompress(int count, Allocator allocator) {
    int[] offsets = allocator.ints(count + 1);
    offsets[0] = 0;
    long end = 0;
    for (int row = 0; row < count; row++) {
      end += lengths[row];
      offsets[row + 1] = (int) end;
    }
    byte[] bytes = allocator.bytes(ByteBuilder.checkedLength(end + SymbolTable.SLACK_BYTES));
    // With the codes of all rows together, one long loop decodes them.
    TextEntries codes = encoded.flat(count, allocator).entries();
    symbols.decode(codes.bytes(), codes.offsets()[count], bytes, 0);
    return new TextVector(new TextEntries(bytes, offsets, count, false), null, nulls());
  }
}
