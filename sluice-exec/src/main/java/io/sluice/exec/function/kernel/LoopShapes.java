package io.sluice.exec.function.kernel;

/// The loops over lanes, all for one operation.
interface LoopShapes {
  void map(long[] values, long[] out, int count);

  void map(long[] left, long[] right, long[] out, int count);

  void map(long[] left, long right, long[] out, int count);

  void mapValid(long[] values, boolean[] nulls, long[] out, int count);

  void mapValid(long[] left, long[] right, boolean[] nulls, long[] out, int count);

  int select(long[] left, long[] right, int count, int[] selected);

  int select(long[] left, long right, int count, int[] selected);
}
