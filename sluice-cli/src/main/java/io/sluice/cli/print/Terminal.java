package io.sluice.cli.print;

import io.sluice.data.error.DisplayText;
import io.sluice.data.error.ErrorText;
import io.sluice.data.error.SluiceException;
import io.sluice.engine.Result;
import io.sluice.sql.Secrets;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The standard streams. Only results go to `out`.
///
/// @param devices the numbers of those that are a terminal, such as `12`
public record Terminal(InputStream in, OutputStream out, PrintStream err, String devices) {
  /// Java tells only whether input and output are both a terminal, so the launcher says more.
  public static Terminal ofProcess() {
    String devices = System.getProperty("sluice.terminals");
    if (devices == null) {
      devices =
          Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()
              ? "012"
              : "";
    }
    return new Terminal(System.in, new FileOutputStream(FileDescriptor.out), System.err, devices);
  }

  /// Whether a person types the input and reads the output.
  public boolean isInteractive() {
    return devices.contains("01");
  }

  public boolean showsOut() {
    return devices.contains("1");
  }

  public boolean showsErr() {
    return devices.contains("2");
  }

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
    err.println(place + "ERROR:  " + error.state().code() + ": " + Secrets.describe(error, text));
  }
}
