package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Frame;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.WindowSpec;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Spelling;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds the windows of one `SELECT`: those of its `WINDOW` clause, and those after `OVER`.
final class WindowDefinitions {
  /// What windows must have in common to be computed together.
  record Arrangement(List<Expr> partition, List<SortValue> order) {
    List<Expr> keys() {
      return Stream.concat(partition.stream(), order.stream().map(SortValue::value)).toList();
    }
  }

  /// A frame whose distances have no columns yet.
  record Extent(Frame frame, @Nullable Expr startDistance, @Nullable Expr endDistance) {
    static final Extent DEFAULT = new Extent(Frame.DEFAULT, null, null);

    Frame over(Function<Expr, Column> columnOf) {
      return new Frame(
          frame.unit(),
          new Frame.Bound(
              frame.start().reach(), startDistance == null ? null : columnOf.apply(startDistance)),
          new Frame.Bound(
              frame.end().reach(), endDistance == null ? null : columnOf.apply(endDistance)),
          frame.exclusion());
    }
  }

  record Window(Arrangement arrangement, Extent extent) {}

  private final Context context;
  private final Scope scope;
  private final Aggregation aggregation;
  private final Map<String, Window> named = new LinkedHashMap<>();

  WindowDefinitions(Context context, Scope scope, Aggregation aggregation) {
    this.context = context;
    this.scope = scope;
    this.aggregation = aggregation;
  }

  void define(WindowSpec.Named window) {
    Name name = window.name();
    if (named.put(name.text(), bind(window.definition())) != null) {
      throw Errors.at(
          name.offset(), SqlState.WINDOWING_ERROR, "window \"%s\" is already defined", name.text());
    }
  }

  Collection<Window> named() {
    return named.values();
  }

  Window bind(WindowSpec spec) {
    return switch (spec) {
      case WindowSpec.Reference(Name name) -> find(name);
      case WindowSpec.Definition definition -> {
        Arrangement arrangement = arrangement(definition);
        WindowSpec.Extent extent = definition.extent();
        yield new Window(
            arrangement, extent == null ? Extent.DEFAULT : extent(extent, arrangement.order()));
      }
    };
  }

  private Window find(Name name) {
    Window window = named.get(name.text());
    if (window == null) {
      throw Spelling.suggest(
          Errors.at(
              name.offset(),
              SqlState.UNDEFINED_OBJECT,
              "window \"%s\" does not exist",
              name.text()),
          name.text(),
          List.copyOf(named.keySet()));
    }
    return window;
  }

  private Arrangement arrangement(WindowSpec.Definition definition) {
    ExpressionBinder binder =
        new ExpressionBinder(context, scope, Clause.WINDOW_DEFINITION, aggregation);
    List<SortValue> order =
        SortValue.bindAll(context, definition.order(), binder).stream().distinct().toList();
    Set<Expr> partition = new LinkedHashSet<>();
    for (Operand key : definition.partition().stream().map(binder::bindKey).toList()) {
      Comparisons.requireEquality(key.type(), key.offset());
      partition.add(context.casts.known(key));
    }
    Name name = definition.base();
    if (name == null) {
      return new Arrangement(List.copyOf(partition), order);
    }
    Window base = find(name);
    if (!partition.isEmpty()) {
      throw invalid(
          name.offset(), "cannot override PARTITION BY clause of window \"" + name.text() + "\"");
    }
    if (!order.isEmpty() && !base.arrangement().order().isEmpty()) {
      throw invalid(
          name.offset(), "cannot override ORDER BY clause of window \"" + name.text() + "\"");
    }
    if (base.extent() != Extent.DEFAULT) {
      throw invalid(
          name.offset(),
          "cannot copy window \"" + name.text() + "\" because it has a frame clause");
    }
    return order.isEmpty()
        ? base.arrangement()
        : new Arrangement(base.arrangement().partition(), order);
  }

  private Extent extent(WindowSpec.Extent written, List<SortValue> order) {
    WindowSpec.Edge start = written.start();
    WindowSpec.Edge end = written.end();
    if (start.reach() == Frame.Reach.UNBOUNDED_FOLLOWING) {
      throw invalid(start.offset(), "frame start cannot be UNBOUNDED FOLLOWING");
    }
    if (end.reach() == Frame.Reach.UNBOUNDED_PRECEDING) {
      throw invalid(end.offset(), "frame end cannot be UNBOUNDED PRECEDING");
    }
    if (start.reach().compareTo(end.reach()) > 0) {
      throw invalid(
          end.offset(),
          "frame starting from "
              + (start.reach() == Frame.Reach.CURRENT_ROW ? "current" : "following")
              + " row cannot have preceding rows");
    }
    if (written.unit() == Frame.Unit.GROUPS && order.isEmpty()) {
      throw invalid(start.offset(), "GROUPS mode requires an ORDER BY clause");
    }
    Frame frame =
        new Frame(
            written.unit(),
            new Frame.Bound(start.reach(), null),
            new Frame.Bound(end.reach(), null),
            written.exclusion());
    return new Extent(
        frame, distance(start, written.unit(), order), distance(end, written.unit(), order));
  }

  private @Nullable Expr distance(WindowSpec.Edge edge, Frame.Unit unit, List<SortValue> order) {
    if (edge.distance() == null) {
      return null;
    }
    if (unit == Frame.Unit.RANGE && order.size() != 1) {
      throw invalid(
          edge.offset(),
          "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
    }
    Operand distance = RowLimit.bindOnce(context, scope, Clause.FRAME, edge.distance());
    return unit == Frame.Unit.RANGE
        ? range(order.getFirst().value().type(), distance)
        : context.casts.require(distance, SqlType.BIGINT, unit.name());
  }

  private Expr range(SqlType key, Operand distance) {
    String feature =
        "RANGE with offset PRECEDING/FOLLOWING for column type " + key.kind().sqlName();
    TypeKind kind =
        switch (key.kind()) {
          case SMALLINT, INTEGER, BIGINT -> TypeKind.BIGINT;
          case NUMERIC -> TypeKind.NUMERIC;
          case REAL, DOUBLE -> TypeKind.DOUBLE;
          case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> TypeKind.INTERVAL;
          default -> throw Errors.unsupported(distance.offset(), feature);
        };
    if (!Coercion.IMPLICIT.allows(distance.type(), SqlType.of(kind))) {
      throw Errors.unsupported(
          distance.offset(), feature + " and offset type " + distance.kind().sqlName());
    }
    return context.casts.toKind(distance, kind);
  }

  private static SluiceException invalid(int offset, String problem) {
    return new SluiceException(SqlState.WINDOWING_ERROR, problem).at(offset);
  }
}
