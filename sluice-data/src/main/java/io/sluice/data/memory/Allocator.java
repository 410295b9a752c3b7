package io.sluice.data.memory;

/// Hands out arrays of at least the length asked for, with arbitrary contents.
public interface Allocator {
  /// Leaves arrays to the garbage collector, unaccounted: for small or immortal data.
  Allocator HEAP =
      new Allocator() {
        @Override
        public long[] longs(int length) {
          return new long[length];
        }

        @Override
        public int[] ints(int length) {
          return new int[length];
        }

        @Override
        public byte[] bytes(int length) {
          return new byte[length];
        }

        @Override
        public boolean[] booleans(int length) {
          return new boolean[length];
        }
      };

  long[] longs(int length);

  int[] ints(int length);

  byte[] bytes(int length);

  boolean[] booleans(int length);

  /// Gives an array back before its time, where the allocator can use that.
  default void free(Object array) {}
}
