/// PostgreSQL's regular expressions on RE2/J, whose searches take time in proportion to the text.
///
/// `RegexParser` reads a pattern, `Program` writes it in RE2's syntax over an `Alphabet`, and
/// `Search` runs it. Start reading at [io.sluice.exec.function.regex.RegexFunctions].
package io.sluice.exec.function.regex;
