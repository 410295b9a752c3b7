package io.sluice.cli;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.Terminal;
import io.sluice.data.error.DisplayText;
import io.sluice.data.error.SluiceException;
import io.sluice.engine.directory.Directory;
import io.sluice.engine.directory.DirectoryCheck;

/// `sluice check DIR`.
final class CheckCommand {
  static final int DAMAGED = 1;
  static final int NOT_CHECKED = 2;

  private CheckCommand() {}

  /// Returns the exit status.
  static int run(String directory, Terminal terminal, Output out) {
    DirectoryCheck check;
    try {
      check = DirectoryCheck.of(Directory.resolve(directory));
    } catch (SluiceException failure) {
      terminal.report(failure);
      return NOT_CHECKED;
    }
    // Their hints would only say to run this command.
    check
        .damage()
        .forEach(
            error ->
                terminal
                    .err()
                    .println(
                        "ERROR:  "
                            + error.state().code()
                            + ": "
                            + DisplayText.visible(error.report().message())));
    out.line(
        check.damage().isEmpty()
            ? "ok: %s, %d bytes".formatted(files(check.fileCount()), check.bytes())
            : "damaged: " + files(check.damage().size()));
    out.flush();
    return check.damage().isEmpty() ? 0 : DAMAGED;
  }

  private static String files(int count) {
    return count + (count == 1 ? " file" : " files");
  }
}
