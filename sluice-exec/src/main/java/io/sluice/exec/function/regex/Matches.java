package io.sluice.exec.function.regex;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;

/// What each function makes of the matches in one row.
final class Matches {
  private Matches() {}

  static void test(Search search, VectorBuilder out) {
    ((LaneVectorBuilder) out).appendLong(search.hasMatch() ? 1 : 0);
  }

  static void count(Search search, Arguments in, int row, VectorBuilder out) {
    search.skipTo(parameter(in, 2, row, "start", 1) - 1);
    long count = 0;
    while (search.next()) {
      count++;
    }
    ((LaneVectorBuilder) out).appendLong(count);
  }

  static void position(Search search, Arguments in, int row, VectorBuilder out) {
    long endOption = parameter(in, 4, row, "endoption", 0);
    if (endOption > 1) {
      throw invalid("endoption", endOption);
    }
    int group = findGroup(search, in, row, 6);
    ((LaneVectorBuilder) out)
        .appendLong(group < 0 ? 0 : 1 + (endOption == 0 ? search.start(group) : search.end(group)));
  }

  static void substr(Search search, Arguments in, int row, VectorBuilder out) {
    appendGroup(search, findGroup(search, in, row, 5), out);
  }

  /// `substring` gives the first group, if there is one.
  static void substring(Search search, VectorBuilder out) {
    appendGroup(search, search.next() ? Math.min(1, search.regex().groups()) : -1, out);
  }

  static void replace(Search search, Arguments in, int row, VectorBuilder out) {
    boolean hasStart = in.size() > 3 && in.type(3).kind() == TypeKind.INTEGER;
    search.skipTo(hasStart ? parameter(in, 3, row, "start", 1) - 1 : 0);
    long wanted = in.size() > 4 ? parameter(in, 4, row, "n", 0) : search.regex().isGlobal() ? 0 : 1;
    TextVectorBuilder text = (TextVectorBuilder) out;
    int copied = 0;
    for (boolean found = search.next(Math.max(wanted, 1));
        found;
        found = wanted == 0 && search.next()) {
      search.copy(copied, search.start(0), text.bytes());
      expand(search, in.text(2), row, text.bytes());
      copied = search.end(0);
    }
    search.copyRest(copied, text.bytes());
    text.endValue();
  }

  /// The groups of the current match, or the whole of it if the pattern has none.
  static void groups(Search search, TextVectorBuilder elements) {
    int groups = search.regex().groups();
    for (int group = Math.min(1, groups); group <= groups; group++) {
      search.appendGroup(group, elements);
    }
  }

  /// An empty match splits nothing at either end of the text, or right after another match.
  static void split(Search search, TextVectorBuilder elements) {
    int copied = 0;
    while (search.next()) {
      if (search.start(0) < search.length() && search.end(0) > copied) {
        search.copy(copied, search.start(0), elements.bytes());
        elements.endValue();
        copied = search.end(0);
      }
    }
    search.copyRest(copied, elements.bytes());
    elements.endValue();
  }

  /// Writes a replacement, in which `\1` to `\9` are groups and `\&` is the match.
  private static void expand(Search search, TextVector replacement, int row, ByteBuilder out) {
    byte[] bytes = replacement.bytes();
    int end = replacement.end(row);
    for (int i = replacement.start(row); i < end; i++) {
      int escaped = bytes[i] == '\\' && i + 1 < end ? bytes[i + 1] : 0;
      if (escaped == '&' || escaped >= '1' && escaped <= '9') {
        int group = escaped == '&' ? 0 : escaped - '0';
        if (group <= search.regex().groups() && search.start(group) >= 0) {
          search.copy(search.start(group), search.end(group), out);
        }
        i++;
      } else {
        out.append(bytes[i]);
        i += escaped == '\\' ? 1 : 0;
      }
    }
  }

  /// Moves to the match that the arguments ask for, and returns the group, or -1.
  private static int findGroup(Search search, Arguments in, int row, int groupIndex) {
    search.skipTo(parameter(in, 2, row, "start", 1) - 1);
    long group = parameter(in, groupIndex, row, "subexpr", 0);
    int groups = search.regex().groups();
    boolean found = search.next(parameter(in, 3, row, "n", 1));
    return found && group <= Math.max(groups, 1) ? (int) Math.min(group, groups) : -1;
  }

  private static void appendGroup(Search search, int group, VectorBuilder out) {
    if (group < 0) {
      out.appendNull();
    } else {
      search.appendGroup(group, (TextVectorBuilder) out);
    }
  }

  /// An optional argument, whose default is also its least value.
  private static long parameter(Arguments in, int index, int row, String name, long least) {
    long value = index < in.size() ? in.getLong(index, row) : least;
    if (value < least) {
      throw invalid(name, value);
    }
    return value;
  }

  private static SluiceException invalid(String name, long value) {
    return new SluiceException(
        SqlState.INVALID_PARAMETER_VALUE, "invalid value for parameter \"" + name + "\": " + value);
  }
}
