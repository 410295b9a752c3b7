package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.system.SystemRelation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Follows the views, functions and defaults that one statement expands, and notes what the
/// statement itself reads and calls, which a new one of those then keeps.
final class Views {
  /// A name in the statement, with the columns of each place where it stands.
  private record Read(Definition relation, List<List<Column>> instances) {}

  /// Stored text that is being bound.
  ///
  /// @param owner null for a default
  /// @param sources null if its names are looked up afresh
  private record Frame(
      @Nullable Definition owner,
      @Nullable List<ViewDefinition.Source> sources,
      boolean isIdentity) {}

  private final Context context;

  /// Innermost first.
  private final Deque<Frame> expanding = new ArrayDeque<>();

  private final Set<ViewDefinition.Source> calls = new LinkedHashSet<>();

  private final Set<RelationName> expanded = new HashSet<>();
  private final Map<List<String>, Read> reads = new LinkedHashMap<>();

  Views(Context context) {
    this.context = context;
  }

  /// Whether the statement reads the view, at any depth.
  boolean hasExpanded(RelationName view) {
    return expanded.contains(view);
  }

  /// @param columns none if the statement uses only the relation's name
  void noteRead(List<Name> written, Definition relation, List<Column> columns) {
    if (expanding.isEmpty()) {
      Read read =
          reads.computeIfAbsent(Name.texts(written), _ -> new Read(relation, new ArrayList<>()));
      if (!columns.isEmpty()) {
        read.instances().add(columns);
      }
    }
  }

  void noteCall(List<Name> written, FunctionDefinition function) {
    if (expanding.isEmpty()) {
      RelationName name = function.fullName();
      calls.add(new ViewDefinition.Source(Name.texts(written), name, name, List.of()));
    }
  }

  void noteUse(List<Name> written, SequenceDefinition sequence) {
    if (expanding.isEmpty()) {
      calls.add(sourceOf(Name.texts(written), sequence));
    }
  }

  static ViewDefinition.Source sourceOf(List<String> written, SequenceDefinition sequence) {
    return new ViewDefinition.Source(
        written,
        sequence.fullName(),
        sequence.fullName(),
        sequence.columnNames().stream()
            .map(name -> new ViewDefinition.SourceColumn(name, name, false))
            .toList());
  }

  /// The functions and sequences that have been used since this was last asked.
  List<ViewDefinition.Source> takeCalls() {
    List<ViewDefinition.Source> taken = List.copyOf(calls);
    calls.clear();
    return taken;
  }

  /// What the statement has read and called so far.
  List<ViewDefinition.Source> sources() {
    List<ViewDefinition.Source> sources = new ArrayList<>(calls);
    reads.forEach(
        (written, read) -> {
          List<ViewDefinition.SourceColumn> columns = new ArrayList<>();
          for (String name : read.relation().columnNames()) {
            boolean isUsed =
                read.instances().stream()
                    .anyMatch(each -> context.usedColumns.contains(each.get(columns.size())));
            columns.add(new ViewDefinition.SourceColumn(name, name, isUsed));
          }
          RelationName name = read.relation().fullName();
          sources.add(new ViewDefinition.Source(written, name, name, columns));
        });
    return sources;
  }

  /// What a relation's name meant to the text that is being expanded. Empty if nothing says.
  Optional<ViewDefinition.Source> source(List<Name> name) {
    return meanings(name, false).flatMap(all -> all.stream().findFirst());
  }

  /// The user functions that the name meant to the text that is being expanded, of which there may
  /// be none. Empty if nothing says.
  Optional<List<RelationName>> functions(List<Name> name) {
    return meanings(name, true)
        .map(all -> all.stream().map(ViewDefinition.Source::current).toList());
  }

  private Optional<List<ViewDefinition.Source>> meanings(List<Name> name, boolean ofFunctions) {
    List<String> written = Name.texts(name);
    return Optional.ofNullable(expanding.peek())
        .map(Frame::sources)
        .map(
            sources ->
                sources.stream()
                    .filter(source -> source.current().isFunction() == ofFunctions)
                    .filter(source -> source.written().equals(written))
                    .toList());
  }

  /// Those with which relations are read here: in a view's own text its owner's, and elsewhere the
  /// session's.
  Permissions reader() {
    Frame frame = expanding.peek();
    return frame != null && frame.owner() instanceof ViewDefinition view
        ? ofOwner(view)
        : Permissions.of(context.catalog);
  }

  /// A function that another role has written must not read files for a superuser who calls it.
  void requireFileAccess(String action, int offset) {
    reader().requireSuperuser(action, offset);
    for (Frame frame : expanding) {
      if (frame.owner() != null) {
        ofOwner(frame.owner()).requireSuperuser(action, offset);
      }
      if (frame.owner() instanceof ViewDefinition) {
        return;
      }
    }
  }

  boolean isInIdentity() {
    return !expanding.isEmpty() && expanding.element().isIdentity();
  }

  private Permissions ofOwner(Definition object) {
    Access access = context.catalog.access();
    return new Permissions(access.rightsOf(access.acl(object.fullName()).owner()));
  }

  <T> T within(FunctionDefinition function, Supplier<T> bind) {
    boolean keepsNames = function.form() == FunctionDefinition.Form.STANDARD;
    return within(new Frame(function, keepsNames ? function.sources() : null, false), bind);
  }

  <T> T within(Expression.Stored value, Supplier<T> bind) {
    return within(new Frame(null, value.sources(), value.isIdentity()), bind);
  }

  private <T> T within(Frame frame, Supplier<T> bind) {
    expanding.push(frame);
    try {
      return bind.get();
    } finally {
      expanding.pop();
    }
  }

  /// A plan that puts out exactly the view's columns.
  Plan expand(ViewDefinition view, int offset) {
    if (view.equals(Skewness.VIEW)) {
      return new Skewness(context, offset).view();
    }
    if (Schemas.isSystem(view.schema())) {
      return new SystemCalls(context).read(SystemRelation.named(view.fullName()).orElseThrow());
    }
    Frame frame = new Frame(view, view.sources(), false);
    if (expanding.contains(frame)) {
      throw circular(view.fullName(), offset);
    }
    expanded.add(view.fullName());
    BoundQuery query;
    expanding.push(frame);
    try {
      query =
          new QueryBinder(context)
              .bind(
                  Parser.viewQuery(context.nodeIds.notice(view.query()), offset),
                  Scope.empty(context));
      if (!query.names().equals(view.outputNames())) {
        throw outdated(
            offset,
            "its query gave the columns (%s), but now gives (%s)"
                .formatted(
                    String.join(", ", view.outputNames()), String.join(", ", query.names())));
      }
    } catch (SluiceException error) {
      throw error.report().context() == null
          ? error.context("view \"" + view.name() + "\"")
          : error;
    } finally {
      expanding.pop();
    }
    // That the view's own query used them says nothing about the query around it.
    query.plan().output().forEach(context.usedColumns::remove);
    return query.plan();
  }

  static SluiceException circular(RelationName view, int offset) {
    return Errors.at(
        offset,
        SqlState.INVALID_OBJECT_DEFINITION,
        "view \"%s\" would be defined through itself",
        view.name());
  }

  /// For the innermost view or function, after a file has changed or a relation has been replaced.
  SluiceException outdated(int offset, String reason) {
    Definition owner = requireNonNull(expanding.element().owner());
    return Errors.at(
            offset,
            SqlState.INVALID_OBJECT_DEFINITION,
            "%s \"%s\" is out of date: %s",
            owner.kind(),
            owner.name(),
            reason)
        .hint("Something that it reads has changed. Define it again with CREATE OR REPLACE.");
  }
}
