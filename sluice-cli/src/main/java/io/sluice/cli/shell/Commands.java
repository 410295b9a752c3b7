package io.sluice.cli.shell;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.OutputFormat;
import io.sluice.cli.print.Style;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Locale;

/// The backslash commands, under psql's names.
final class Commands {
  static final String HELP =
      """
      End a statement with a semicolon to run it. Tab completes, and Ctrl-C cancels.
        \\d [NAME]           describe a table, a view or a 'file', or list them
        \\dt \\dv \\di \\ds     list tables, views, indexes or sequences; * and ? match names
        \\df \\dn \\du \\l      list functions, schemas, users or databases
        \\i FILE             run a script
        \\copy ...           the same as COPY
        \\echo TEXT          print a line
        \\x [on|off|auto]    give each value a line
        \\t [on|off]         print only the rows
        \\pset format F      table, csv, json, markdown or raw
        \\pset null TEXT     what a table shows for NULL
        \\pset pager [on|off]
        \\timing [on|off]    show how long each statement takes
        \\?                  show this help
        \\q                  quit\
      """;

  private final Shell shell;
  private final Style style;
  private final Listings listings;
  private final PrintStream err;
  private final Output out;
  private boolean isTiming;
  private boolean hasQuit;

  Commands(Shell shell, Style style, Listings listings, PrintStream err, Output out) {
    this.shell = shell;
    this.style = style;
    this.listings = listings;
    this.err = err;
    this.out = out;
  }

  boolean isTiming() {
    return isTiming;
  }

  boolean hasQuit() {
    return hasQuit;
  }

  /// Returns false if it ran a script that failed, which has said why.
  boolean run(String line) {
    String[] words = firstAndRest(line.replaceFirst("\\s*;$", ""));
    String argument = words[1];
    switch (words[0].replaceFirst("\\+$", "")) {
      case "\\q", "\\quit" -> hasQuit = true;
      case "\\?", "\\h", "\\help" -> err.println(HELP);
      case "\\timing" -> isTiming = toggle("Timing", isTiming, argument);
      case "\\t" -> style.printsHeader = !toggle("Tuples only", !style.printsHeader, argument);
      case "\\x" -> expand(argument);
      case "\\pset" -> set(firstAndRest(argument));
      case "\\echo" -> out.line(unquoted(argument));
      case "\\copy" -> shell.runStatement("COPY " + argument);
      case "\\i", "\\include" -> {
        return shell.include(Path.of(unquoted(argument)));
      }
      case "\\d" -> describe(argument);
      case "\\dt" -> shell.runStatement(Listings.relations("r", argument));
      case "\\dv" -> shell.runStatement(Listings.relations("v", argument));
      case "\\di" -> shell.runStatement(Listings.relations("i", argument));
      case "\\ds" -> shell.runStatement(Listings.relations("S", argument));
      case "\\df" -> shell.runStatement(Listings.functions(argument));
      case "\\dn" -> shell.runStatement(Listings.SCHEMAS);
      case "\\du", "\\dg" -> shell.runStatement(Listings.ROLES);
      case "\\l", "\\list" -> shell.runStatement(Listings.DATABASES);
      default ->
          throw SluiceException.unsupported("the command " + words[0])
              .hint("\\? lists the commands.");
    }
    return true;
  }

  private void describe(String name) {
    if (name.isEmpty()) {
      shell.runStatement(Listings.relations("rvS", name));
    } else if (name.startsWith("'")) {
      shell.runStatement("DESCRIBE " + name);
    } else {
      listings.describe(name);
    }
  }

  private void expand(String choice) {
    if (choice.equals("auto")) {
      style.expansion = Style.Expansion.AUTO;
      err.println("Expanded display is used automatically.");
    } else {
      style.expansion =
          toggle("Expanded display", style.expansion == Style.Expansion.ON, choice)
              ? Style.Expansion.ON
              : Style.Expansion.OFF;
    }
  }

  private void set(String[] option) {
    String value = unquoted(option[1]);
    switch (option[0]) {
      case "format" ->
          style.format =
              OutputFormat.named(value.equals("aligned") ? "table" : value)
                  .orElseThrow(() -> invalid(value, "table, csv, json, markdown or raw"));
      case "null" -> style.nullText = value;
      case "pager" -> style.pages = toggle("Pager usage", style.pages, value);
      case "expanded" -> expand(value);
      default -> throw invalid(option[0], "format, null, pager or expanded");
    }
  }

  private boolean toggle(String what, boolean wasOn, String choice) {
    boolean isOn =
        switch (choice.toLowerCase(Locale.ROOT)) {
          case "" -> !wasOn;
          case "on" -> true;
          case "off" -> false;
          default -> throw invalid(choice, "on or off");
        };
    err.println(what + " is " + (isOn ? "on." : "off."));
    return isOn;
  }

  private static String[] firstAndRest(String text) {
    String[] words = text.split("\\s+", 2);
    return words.length == 2 ? words : new String[] {text, ""};
  }

  private static String unquoted(String text) {
    return text.matches("'.*'") ? text.substring(1, text.length() - 1).replace("''", "'") : text;
  }

  private static SluiceException invalid(String given, String choices) {
    return new SluiceException(
        SqlState.INVALID_PARAMETER_VALUE, "\"%s\" is not one of %s".formatted(given, choices));
  }
}
