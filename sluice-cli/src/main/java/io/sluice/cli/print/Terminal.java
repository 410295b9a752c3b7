package io.sluice.cli.print;

import io.sluice.data.error.DisplayText;
import io.sluice.data.error.ErrorText;
import io.sluice.data.error.SluiceException;
import io.sluice.engine.Result;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/// The standard streams. Only results go to `out`.
///
/// @param isInteractive whether a person types the input and reads the output
public record Terminal(InputStream in, OutputStream out, PrintStream err, boolean isInteractive) {
  public void report(SluiceException error) {
    report(error, ErrorText.NO_STATEMENT, null);
  }

  public void report(Result.Warning warning) {
    err.println(warning.level() + ":  " + DisplayText.visible(warning.message()));
  }

  /// @param file the script's name, if it has one
  public void report(SluiceException error, ErrorText text, @Nullable String file) {
    String place =
        file == null ? "" : DisplayText.visible(file) + ":" + text.line(error.report()) + ": ";
    err.println(place + "ERROR:  " + error.state().code() + ": " + text.describe(error.report()));
  }
}
