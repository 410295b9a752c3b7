package io.sluice.cli.shell;

import io.sluice.data.error.SluiceException;
import io.sluice.engine.Session;
import io.sluice.plan.Quoting;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/// Offers commands, files, tables, the columns of the tables and files in the statement, functions
/// and key words.
record SqlCompleter(Session session) implements Completer {
  private static final Pattern BEFORE_TABLE =
      Pattern.compile(
          "(?i)(?:\\b(?:from|join|into|update|table|copy|describe|summarize|truncate)|\\\\d\\w?)\\s+\\z");
  private static final Pattern FILE = Pattern.compile("(?i)\\b(?:from|join)\\s+('[^':]+')");

  @Override
  public void complete(LineReader reader, ParsedLine parsed, List<Candidate> candidates) {
    TypedLine typed = (TypedLine) parsed;
    if (typed.isPath()) {
      addFiles(typed.word(), candidates);
    } else if (typed.word().startsWith("\\")) {
      Pattern.compile("\\\\\\w+")
          .matcher(Commands.HELP)
          .results()
          .map(MatchResult::group)
          .distinct()
          .forEach(name -> candidates.add(new Candidate(name)));
    } else {
      words(typed).stream()
          .filter(SqlCompleter::isPrintable)
          .forEach(word -> candidates.add(new Candidate(word)));
    }
  }

  private Set<String> words(TypedLine typed) {
    List<String> tables =
        names(
            "SELECT relname FROM pg_catalog.pg_class WHERE relkind IN ('r', 'v') AND pg_table_is_visible(oid)");
    Set<String> words = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    // The catalog's own names would crowd out the user's.
    tables.stream()
        .filter(name -> !name.matches("(pg|sluice)_.*") || typed.word().contains("_"))
        .map(Quoting::name)
        .forEach(words::add);
    if (BEFORE_TABLE
        .matcher(typed.line().substring(0, typed.cursor() - typed.word().length()))
        .find()) {
      return words;
    }
    String line = typed.line().toLowerCase(Locale.ROOT);
    String named =
        tables.stream()
            .filter(name -> line.contains(name.toLowerCase(Locale.ROOT)))
            .map(Quoting::literal)
            .collect(Collectors.joining(", "));
    names(
            "SELECT attname FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_class c ON c.oid = attrelid WHERE attnum > 0 AND "
                + (named.isEmpty() ? "c.oid >= 16384" : "relname IN (" + named + ")"))
        .forEach(name -> words.add(Quoting.name(name)));
    // A file that is missing would abort a transaction.
    for (Matcher file = FILE.matcher(typed.line()); !session.isInTransaction() && file.find(); ) {
      names("DESCRIBE " + file.group(1)).forEach(name -> words.add(Quoting.name(name)));
    }
    boolean isLowerCase = !typed.word().equals(typed.word().toUpperCase(Locale.ROOT));
    SqlHighlighter.KEY_WORDS.forEach(
        word -> words.add(isLowerCase ? word : word.toUpperCase(Locale.ROOT)));
    if (typed.word().length() > 2) {
      words.addAll(names("SELECT DISTINCT proname FROM pg_catalog.pg_proc"));
    }
    return words;
  }

  private List<String> names(String sql) {
    try {
      return Listings.rows(session, sql).stream().map(List::getFirst).toList();
    } catch (SluiceException _) {
      return List.of();
    }
  }

  private static void addFiles(String start, List<Candidate> candidates) {
    String folder = start.substring(0, start.lastIndexOf('/') + 1);
    for (File file :
        Objects.requireNonNullElse(
            new File(folder.isEmpty() ? "." : folder).listFiles(), new File[0])) {
      String name = file.getName().replace("'", "''") + (file.isDirectory() ? "/" : "'");
      if (isPrintable(name) && (!file.isHidden() || start.startsWith(".", folder.length()))) {
        candidates.add(
            new Candidate(folder + name, name, null, null, null, null, !file.isDirectory()));
      }
    }
  }

  private static boolean isPrintable(String name) {
    return name.chars().noneMatch(Character::isISOControl);
  }
}
