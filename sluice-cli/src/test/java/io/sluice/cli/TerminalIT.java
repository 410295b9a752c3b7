package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The shell as a person uses it.
class TerminalIT {
  @TempDir Path folder;

  @Test
  void editsCompletesAndRemembers() throws Exception {
    Files.writeString(folder.resolve("places.csv"), "latitude\n59\n");
    try (var terminal = new PseudoTerminal(folder, Map.of())) {
      terminal.enter("./sluice");
      terminal.type("CREATE TABLE shipments AS\n");
      terminal.await("\\.\\.\\.> ");
      assertThat(terminal.enter("SELECT 'a;b!!' AS note, 41 AS weight_kg;")).contains("SELECT 1");
      assertThat(terminal.raw()).containsPattern("\033\\[[0-9;]*34");

      assertThat(terminal.enter("SELE\tweig\t+ 1 AS n, note FROM ship\t;")).contains(" 42 | a;b!!");
      assertThat(terminal.enter("\033OA")).contains(" 42 | a;b!!");
      assertThat(terminal.enter("SELECT * FROM 'pla\tWHERE lati\t> 0;")).contains("59\n(1 row)");

      assertThat(terminal.enter("BEGIN;")).endsWith("sluice*> ");
      assertThat(terminal.enter("SELECT 1 / 0;")).contains("22012").endsWith("sluice!> ");
      terminal.enter("ROLLBACK;");
      terminal.enter("CREATE USER ann PASSWORD 'open sesame';");
      terminal.type("\004");
      terminal.await("\\$ \\z");
    }
    assertThat(Files.readString(folder.resolve("history")))
        .contains("shipments")
        .doesNotContain("sesame");
    assertThat(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("history"))))
        .isEqualTo("rw-------");
  }

  @Test
  void showsProgressAndOutlivesCtrlC() throws Exception {
    try (var terminal = new PseudoTerminal(folder, Map.of())) {
      terminal.enter("./sluice");
      terminal.type("SELECT max(hash(i)) FROM generate_series(1, 90000000000000) t(i);\n");
      terminal.await("\\[#*-*] +\\d+%");
      terminal.type("\003");
      assertThat(terminal.awaitPrompt()).contains("57014");
      terminal.type("SELECT nonsense");
      terminal.await("nonsense");
      terminal.type("\003");
      terminal.awaitPrompt();
      assertThat(terminal.enter("SELECT 6 * 7;")).contains("42\n(1 row)");
    }
  }

  @Test
  void resultsFitTheScreenAndCannotSteerIt() throws Exception {
    try (var terminal = new PseudoTerminal(folder, Map.of())) {
      terminal.enter("PAGER='sed -n \"3s/^/paged/p;3q\"' ./sluice");
      String wrapped = terminal.enter("SELECT 1 AS id, repeat('é', 200) AS note;");
      assertThat(wrapped.lines().skip(1)).allMatch(line -> line.length() <= 80);
      assertThat(wrapped.chars().filter(each -> each == 'é')).hasSizeGreaterThanOrEqualTo(200);
      assertThat(terminal.enter("SELECT * FROM pg_class LIMIT 1 ;")).contains("paged");
      assertThat(terminal.enter("SELECT * FROM generate_series(1, 9000000000);"))
          .containsPattern("paged +1\n");
      terminal.enter("\\pset pager off");
      assertThat(terminal.enter("SELECT * FROM pg_class LIMIT 1;")).contains("-[ RECORD 1 ]");
      terminal.enter("\\q");

      terminal.enter("echo \"SELECT chr(27) || ']0;title' || chr(7)\" | ./sluice --format=csv");
      assertThat(terminal.raw()).contains("\\x1B]0;title\\x07").doesNotContain("\033]");
      assertThat(
              terminal.enter(
                  "./sluice --format=raw -c 'SELECT generate_series(7, 9000000000)' | head -1"))
          .endsWith("\n7\n$ ");
    }
  }
}
