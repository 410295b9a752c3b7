package io.sluice.data.vector;

/// Byte strings laid end to end: entry `i` runs from `offsets[i]` to `offsets[i + 1]`.
///
/// @param isDictionary whether these are a few distinct entries in arrays that never change and are
///   never recycled. Anyone may keep a dictionary, and cache results by its identity.
public record TextEntries(byte[] bytes, int[] offsets, int count, boolean isDictionary) {
  public static final int MAX_DICTIONARY_ENTRIES = 16_383;
  public static final int MAX_DICTIONARY_BYTES = 1 << 19;
}
