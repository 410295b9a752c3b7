package io.sluice.data.error;

import org.jspecify.annotations.Nullable;

/// An error whose facts are fields, so that every interface reports the same ones.
public final class SluiceException extends RuntimeException {
  /// The facts of an error, as a value that can cross between nodes.
  ///
  /// @param offset the index of a `char` in the statement's text, or -1
  /// @param context a place outside the statement, such as a file with its line and column
  /// @param misfit set if a better guess at a file's types would avoid the error
  public record Report(
      SqlState state,
      String message,
      int offset,
      @Nullable String detail,
      @Nullable String context,
      @Nullable String hint,
      @Nullable Misfit misfit) {
    public Report(
        SqlState state,
        String message,
        int offset,
        @Nullable String detail,
        @Nullable String context,
        @Nullable String hint) {
      this(state, message, offset, detail, context, hint, null);
    }
  }

  private final Report report;

  public SluiceException(Report report, @Nullable Throwable cause) {
    super(report.message(), cause);
    this.report = report;
  }

  public SluiceException(SqlState state, String message) {
    this(new Report(state, message, -1, null, null, null), null);
  }

  private SluiceException(Report report) {
    super(report.message(), null, false, false);
    this.report = report;
  }

  /// What stops every statement in the end. It has no stack trace, which would be a good part of a
  /// point query.
  public static SluiceException statementClosed() {
    return new SluiceException(
        new Report(SqlState.QUERY_CANCELED, "the statement was closed", -1, null, null, null));
  }

  public static SluiceException unsupported(String feature) {
    return new SluiceException(SqlState.FEATURE_NOT_SUPPORTED, feature + " is not supported");
  }

  /// Gives any failure a SQLSTATE. One that has none of its own is a bug.
  public static SluiceException from(Throwable failure) {
    return switch (failure) {
      case SluiceException coded -> coded;
      case OutOfMemoryError _ ->
          new SluiceException(SqlState.OUT_OF_MEMORY, "out of memory: " + failure.getMessage())
              .hint("Give the JVM a larger heap with -Xmx.")
              .causedBy(failure);
      case StackOverflowError _ ->
          new SluiceException(SqlState.STATEMENT_TOO_COMPLEX, "stack depth limit exceeded")
              .causedBy(failure);
      default ->
          new SluiceException(SqlState.INTERNAL_ERROR, "internal error: " + failure)
              .causedBy(failure);
    };
  }

  public Report report() {
    return report;
  }

  public SqlState state() {
    return report.state();
  }

  /// Places the error in the statement, unless it has a more exact place already.
  public SluiceException at(int offset) {
    return report.offset() >= 0
        ? this
        : with(offset, report.detail(), report.context(), report.hint());
  }

  public SluiceException detail(String detail) {
    return with(report.offset(), detail, report.context(), report.hint());
  }

  public SluiceException context(String context) {
    return with(report.offset(), report.detail(), context, report.hint());
  }

  public SluiceException hint(String hint) {
    return with(report.offset(), report.detail(), report.context(), hint);
  }

  public SluiceException misfit(Misfit misfit) {
    return new SluiceException(
        new Report(
            report.state(),
            report.message(),
            report.offset(),
            report.detail(),
            report.context(),
            report.hint(),
            misfit),
        getCause());
  }

  public SluiceException causedBy(Throwable cause) {
    return new SluiceException(report, cause);
  }

  private SluiceException with(
      int offset, @Nullable String detail, @Nullable String context, @Nullable String hint) {
    return new SluiceException(
        new Report(
            report.state(), report.message(), offset, detail, context, hint, report.misfit()),
        getCause());
  }
}
