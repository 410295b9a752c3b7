package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.ArrayList;
import java.util.List;

/// Which of a row's values are binary. No code means text for all, and a single one holds for all.
record Formats(List<Boolean> codes) {
  static final Formats TEXT = new Formats(List.of());

  static Formats read(Message message) {
    List<Boolean> codes = new ArrayList<>();
    for (int left = message.count(); left > 0; left--) {
      int code = message.count();
      if (code > 1) {
        throw new SluiceException(
            SqlState.INVALID_PARAMETER_VALUE, "unsupported format code: " + code);
      }
      codes.add(code == 1);
    }
    return new Formats(codes);
  }

  /// @param what the values are, in the plural
  void requireFor(int count, String what) {
    if (codes.size() > 1 && codes.size() != count) {
      throw Message.violation(
          "bind message has %d formats for %d %s".formatted(codes.size(), count, what));
    }
  }

  boolean isBinary(int index) {
    return !codes.isEmpty() && codes.get(codes.size() == 1 ? 0 : index);
  }
}
