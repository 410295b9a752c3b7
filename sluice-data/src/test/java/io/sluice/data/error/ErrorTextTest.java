package io.sluice.data.error;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ErrorTextTest {
  private final SluiceException bad = new SluiceException(SqlState.SYNTAX_ERROR, "bad");

  @Test
  void pointsIntoTheLineOfALaterStatement() {
    var text = new ErrorText("SELECT 1;\r\nSELECT\r\n\tamont FROM t\r\n", 11, 5);
    var report = bad.at(9).context("somewhere").hint("Try again.").report();

    assertThat(text.describe(report))
        .isEqualTo(
            """
            bad
            LINE 7:  amont FROM t
                     ^
            CONTEXT:  somewhere
            HINT:  Try again.\
            """);
    assertThat(text.line(bad.report())).isEqualTo(6);
  }

  @Test
  void keepsTheCaretUnderItsPlaceInALongLine() {
    String sql = "😀".repeat(500) + "X" + "b".repeat(500);

    assertThat(new ErrorText(sql, 0, 1).describe(bad.at(1000).report()).lines())
        .containsExactly(
            "bad",
            "LINE 1: ..." + "😀".repeat(60) + "X" + "b".repeat(39) + "...",
            " ".repeat(11 + 120) + "^");
  }

  @Test
  void pointsJustPastTheEnd() {
    assertThat(new ErrorText("SELECT (", 0, 1).describe(bad.at(8).report()))
        .isEqualTo("bad\nLINE 1: SELECT (\n                ^");
  }

  @Test
  void spellsOutControlCharacters() {
    var error = new SluiceException(SqlState.BAD_COPY_FILE_FORMAT, "bad \"\033[2J\u009b\"");

    assertThat(ErrorText.NO_STATEMENT.describe(error.report()))
        .isEqualTo("bad \"\\x1B[2J\\" + "u009B\"");
  }
}
