package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.FileCatalog;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.sql.syntax.Nesting;
import io.sluice.sql.system.SystemCatalog;
import io.sluice.sql.type.Casts;
import io.sluice.sql.type.CommonType;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operators;
import io.sluice.sql.type.Overloads;
import io.sluice.sql.type.Slots;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What the binders of one statement share.
public final class Context implements Casts.Namer {
  /// Views and operands that are used twice can double a statement at each level. This is how many
  /// expressions and sources it may gain beyond those in its text.
  private static final long MAX_GROWTH = 1_000_000;

  final Catalog catalog;
  final FileCatalog files;
  final FunctionCatalog functions;
  final Ids ids;
  final Casts casts;
  final CommonType commonType;
  final Comparisons comparisons;
  final Overloads overloads;
  final Operators operators;
  final CorrelatedTests correlatedTests;
  final SharedValues sharedValues;
  final NodeIds nodeIds;
  final WrittenTables written;
  final QueryBlocks blocks = new QueryBlocks();
  final DeclaredModifiers declaredModifiers = new DeclaredModifiers();
  final PrimaryKeys primaryKeys = new PrimaryKeys();
  final OuterRows outerRows = new OuterRows();
  final Nesting nesting = new Nesting();

  final Views views = new Views(this);
  final FunctionBodies bodies = new FunctionBodies(this);
  final Inliner inliner = new Inliner(this);

  /// Only while its body is checked.
  @Nullable FunctionDefinition newFunction;

  /// Empty while a view is defined.
  List<? extends Expr> parameters;

  /// Only for a statement that runs for many rows of parameters.
  @Nullable BatchBinder batch;

  /// Only while [#inferParameters] runs.
  @Nullable ParameterTypes parameterTypes;

  /// The columns that names and `*` have resolved to.
  final Set<Column> usedColumns = new HashSet<>();

  /// Columns that a file has named, and that so match in any letter case.
  final Set<Column> fileColumns = new HashSet<>();

  /// Counts so far. A binder compares them to learn what an expression held.
  int subqueries;

  int volatileCalls;
  int asciiCollations;
  long size;

  private final long maxSize;
  private @Nullable SystemCatalog system;

  public Context(
      String text,
      List<? extends Expr> parameters,
      @Nullable Slots slots,
      Catalog catalog,
      FileCatalog files,
      FunctionCatalog functions,
      Ids ids) {
    this.maxSize = text.length() + MAX_GROWTH;
    this.parameters = parameters;
    this.catalog = catalog;
    this.files = files;
    this.functions = functions;
    this.ids = ids;
    this.casts = new Casts(functions, this::noteTyped, this, slots);
    this.commonType = new CommonType(casts);
    this.comparisons = new Comparisons(casts, commonType);
    this.overloads = new Overloads(functions, catalog, casts);
    this.operators = new Operators(casts, comparisons, overloads);
    this.correlatedTests = new CorrelatedTests(ids, overloads);
    this.sharedValues = new SharedValues(ids, correlatedTests);
    this.nodeIds = new NodeIds(ids);
    this.written = new WrittenTables(catalog);
    nodeIds.notice(text);
  }

  /// The type of each parameter of a statement that is bound without their values.
  ///
  /// @param declared those of the first parameters
  List<SqlType> inferParameters(List<SqlType> declared, int offset, Runnable bind) {
    ParameterTypes inferred = new ParameterTypes(declared);
    parameterTypes = inferred;
    try {
      bind.run();
    } finally {
      parameterTypes = null;
    }
    return inferred.all(offset);
  }

  /// Binds a function's body, which neither sees the statement's parameters nor adds to its counts.
  <T> T apart(Supplier<T> bind) {
    List<? extends Expr> outerParameters = parameters;
    ParameterTypes outerTypes = parameterTypes;
    int outerSubqueries = subqueries;
    int outerVolatileCalls = volatileCalls;
    int outerCollations = asciiCollations;
    parameters = List.of();
    parameterTypes = null;
    try {
      return bind.get();
    } finally {
      parameters = outerParameters;
      parameterTypes = outerTypes;
      subqueries = outerSubqueries;
      volatileCalls = outerVolatileCalls;
      asciiCollations = outerCollations;
    }
  }

  SystemCatalog system() {
    if (system == null) {
      system = new SystemCatalog(catalog, functions);
    }
    return system;
  }

  @Override
  public Expr name(Expr input, SqlType type, boolean isWritten, int offset) {
    return new SystemCalls(this).name(input, type, isWritten, offset);
  }

  private void noteTyped(Expr unknown, SqlType type) {
    if (parameterTypes != null) {
      parameterTypes.noteTyped(unknown, type);
    }
  }

  void grow(long nodes, int offset) {
    size += nodes;
    if (size > maxSize) {
      throw Errors.at(
          offset,
          SqlState.STATEMENT_TOO_COMPLEX,
          "statement is too complex: it expands to more than %s expressions",
          maxSize);
    }
  }

  /// A new identity for the values of columns of one type.
  Column copy(List<Column> sources, String name) {
    Column copy = ids.newColumn(name, sources.getFirst().type());
    declaredModifiers.noteColumn(copy, sources.stream().map(Column::ref).toList());
    if (fileColumns.contains(sources.getFirst())) {
      fileColumns.add(copy);
    }
    return copy;
  }
}
