package io.sluice.storage.format;

/// The constants of the segment format.
final class Layout {
  /// "SLCS".
  static final int MAGIC = 0x5343_4C53;

  static final int VERSION = 1;
  static final int HEADER_BYTES = 4;
  static final int TRAILER_BYTES = 8;

  // A block's tag is its kind plus flags.
  static final int LANES = 0;
  static final int DICTIONARY = 1;
  static final int PLAIN_STRINGS = 2;
  static final int SYMBOL_STRINGS = 3;
  static final int KIND_MASK = 7;
  static final int HAS_NULLS = 8;
  static final int HAS_NEW_TABLE = 16;
  static final int LANE_COUNT_SHIFT = 5;

  // A lane's tag. That of a packed lane is this plus its bits.
  static final int CONSTANT = 0;
  static final int SEQUENCE = 1;
  static final int RUNS = 2;
  static final int PACKED = 64;

  static final int ALIGNMENT = 64;
  private static final int MIN_ALIGNED_BYTES = 256;

  private Layout() {}

  /// Where a piece of data starts that follows `offset`. Large ones start on a cache line.
  static long startOf(long offset, long pieceBytes) {
    return pieceBytes < MIN_ALIGNED_BYTES ? offset : offset + ALIGNMENT - 1 & -ALIGNMENT;
  }
}
