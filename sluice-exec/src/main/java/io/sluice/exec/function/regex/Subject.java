package io.sluice.exec.function.regex;

import io.sluice.data.text.Utf8;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.exec.function.kernel.Arguments;

/// One row's text as RE2 reads it. Reading it is also where a long search notices cancellation.
final class Subject implements CharSequence {
  private static final int STEPS_PER_CHECKPOINT = 1 << 22;

  private final Arguments in;
  private final byte[] bytes;
  private int start;
  private int characters;
  private int visible;
  private boolean isAscii;
  private int[] offsets = new int[0];
  private int[] symbols = new int[0];
  private long stepsPerRead;
  private long steps;

  Subject(Arguments in) {
    this.in = in;
    bytes = in.text(0).bytes();
  }

  /// Takes a row of the first argument, and returns the program that can read it.
  Program open(int row, Regex regex) {
    start = in.text(0).start(row);
    int end = in.text(0).end(row);
    characters = Utf8.length(bytes, start, end);
    visible = characters;
    isAscii = characters == end - start;
    stepsPerRead = regex.size();
    Program program = regex.program(isAscii);
    if (!isAscii) {
      decode(end, program.alphabet());
    }
    return program;
  }

  boolean isAscii() {
    return isAscii;
  }

  int characters() {
    return characters;
  }

  /// Hides all but the first characters from RE2.
  Subject first(int count) {
    visible = count;
    return this;
  }

  void copy(int from, int to, ByteBuilder out) {
    out.append(bytes, isAscii ? start + from : offsets[from], isAscii ? start + to : offsets[to]);
  }

  @Override
  public int length() {
    return visible;
  }

  @Override
  public char charAt(int index) {
    steps += stepsPerRead;
    if (steps >= STEPS_PER_CHECKPOINT) {
      steps = 0;
      in.checkpoint().run();
    }
    return (char) (isAscii ? bytes[start + index] : symbols[index]);
  }

  @Override
  public CharSequence subSequence(int from, int to) {
    return new StringBuilder().append(this, from, to);
  }

  @Override
  public String toString() {
    return subSequence(0, visible).toString();
  }

  private void decode(int end, Alphabet alphabet) {
    if (offsets.length <= characters) {
      int capacity = Math.max(characters + 1, Math.min(offsets.length, 1 << 28) * 2);
      offsets = in.allocator().ints(capacity);
      symbols = in.allocator().ints(offsets.length);
    }
    int next = start;
    for (int i = 0; i < characters; i++) {
      offsets[i] = next;
      int lead = bytes[next++];
      int codePoint = lead >= 0 ? lead : lead & 0x7F >> Integer.numberOfLeadingZeros(~lead << 24);
      while (next < end && Utf8.isContinuation(bytes[next])) {
        codePoint = codePoint << 6 | bytes[next++] & 0x3F;
      }
      symbols[i] = alphabet.symbol(codePoint);
    }
    offsets[characters] = end;
  }
}
