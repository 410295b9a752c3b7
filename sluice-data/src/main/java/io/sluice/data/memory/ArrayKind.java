package io.sluice.data.memory;

import java.lang.reflect.Array;

/// The element types that are pooled.
enum ArrayKind {
  LONG(Long.BYTES),
  INT(Integer.BYTES),
  BYTE(1),
  BOOLEAN(1);

  final int elementBytes;

  ArrayKind(int elementBytes) {
    this.elementBytes = elementBytes;
  }

  static ArrayKind of(Object array) {
    return switch (array) {
      case long[] _ -> LONG;
      case int[] _ -> INT;
      case byte[] _ -> BYTE;
      default -> BOOLEAN;
    };
  }

  static long sizeInBytes(Object array) {
    return (long) Array.getLength(array) * of(array).elementBytes;
  }

  Object allocate(int length) {
    return switch (this) {
      case LONG -> new long[length];
      case INT -> new int[length];
      case BYTE -> new byte[length];
      case BOOLEAN -> new boolean[length];
    };
  }
}
