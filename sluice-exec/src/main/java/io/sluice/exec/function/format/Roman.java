package io.sluice.exec.function.format;

import java.util.List;

/// Roman numerals.
final class Roman {
  static final int MAX = 3999;

  private static final List<String> SYMBOLS =
      List.of("M CM D CD C XC L XL X IX V IV I".split(" ", -1));
  private static final int[] VALUES = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};

  private Roman() {}

  static String format(int number) {
    StringBuilder numeral = new StringBuilder();
    for (int i = 0; i < VALUES.length; i++) {
      numeral.repeat(SYMBOLS.get(i), number / VALUES[i]);
      number %= VALUES[i];
    }
    return numeral.toString();
  }

  /// 0 for anything but a well-formed numeral in upper case.
  static int parse(String numeral) {
    int number = 0;
    int next = 0;
    for (int i = 0; i < VALUES.length; i++) {
      for (;
          number <= MAX && numeral.startsWith(SYMBOLS.get(i), next);
          next += SYMBOLS.get(i).length()) {
        number += VALUES[i];
      }
    }
    return number <= MAX && format(number).equals(numeral) ? number : 0;
  }
}
