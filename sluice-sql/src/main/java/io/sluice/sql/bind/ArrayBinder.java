package io.sluice.sql.bind;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.TypeNames;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds array constructors, subscripts, and `ANY` or `ALL` over an array.
final class ArrayBinder {
  private static final String CONSTRUCTOR = "array_of";

  private final Context context;
  private final ExpressionBinder binder;

  ArrayBinder(Context context, ExpressionBinder binder) {
    this.context = context;
    this.binder = binder;
  }

  /// The array of values that have the element's type.
  static Expr of(Context context, List<Expr> values, SqlType element, int offset) {
    return values.isEmpty()
        ? context.casts.convert(
            new Operand(new Expr.Literal(SqlType.UNKNOWN, "{}"), offset), SqlType.arrayOf(element))
        : context.overloads.function(CONSTRUCTOR, operands(values, offset), offset).call();
  }

  Expr of(Expression.ArrayOf array) {
    if (array.elements().isEmpty()) {
      throw Errors.at(
              array.offset(),
              SqlState.INDETERMINATE_DATATYPE,
              "cannot determine type of empty array")
          .hint("Cast it to the type that you mean, as in ARRAY[]::integer[].");
    }
    List<Operand> elements = bindElements(array);
    return call(
        CONSTRUCTOR, context.commonType.unifyKeepingScales("ARRAY", elements), array.offset());
  }

  /// A constructor right under a cast, whose elements need no common type of their own.
  Expr of(Expression.ArrayOf array, SqlType element) {
    List<Expr> elements =
        bindElements(array).stream()
            .map(each -> context.casts.explicit(each, element, each.offset()))
            .toList();
    return of(context, elements, element, array.offset());
  }

  private List<Operand> bindElements(Expression.ArrayOf array) {
    List<Operand> elements = binder.bindAll(array.elements());
    elements.forEach(each -> Errors.placing(each.offset(), () -> TypeNames.arrayOf(each.type())));
    return elements;
  }

  Expr element(Expression.Subscript subscript) {
    Operand container = binder.bind(subscript.array());
    if (container.kind() == TypeKind.JSONB) {
      return member(container, subscript);
    }
    if (subscript.array() instanceof Expression.Subscript && container.kind() != TypeKind.ARRAY) {
      throw Errors.unsupported(subscript.offset(), "a subscript of more than one dimension");
    }
    Expr array = subscripted(container);
    return call(
        "array_get", List.of(array, index(array, subscript.index(), 1)), subscript.offset());
  }

  Expr slice(Expression.Slice slice) {
    Expr array = subscripted(binder.bind(slice.array()));
    return call(
        "array_slice",
        List.of(
            array, index(array, slice.lower(), 1), index(array, slice.upper(), Integer.MAX_VALUE)),
        slice.offset());
  }

  /// A subscript of `jsonb` is a path of one step.
  private Expr member(Operand container, Expression.Subscript subscript) {
    Operand step = binder.bind(subscript.index());
    if (!step.isUnknown()
        && !step.kind().isString()
        && step.kind() != TypeKind.INTEGER
        && step.kind() != TypeKind.SMALLINT) {
      throw Errors.at(
          step.offset(),
          SqlState.DATATYPE_MISMATCH,
          "subscript type %s is not supported",
          step.typeName());
    }
    return call(
        "jsonb_extract_path",
        List.of(container.expr(), context.casts.convert(step, SqlType.TEXT)),
        subscript.offset());
  }

  private static Expr subscripted(Operand array) {
    if (array.kind() != TypeKind.ARRAY) {
      throw Errors.at(
          array.offset(),
          SqlState.DATATYPE_MISMATCH,
          "cannot subscript type %s because it does not support subscripting",
          array.typeName());
    }
    return array.expr();
  }

  private Expr index(Expr array, @Nullable Expression written, long ifOmitted) {
    return written == null
        ? new Expr.Literal(SqlType.INTEGER, ifOmitted)
        : new CatalogArrays(context)
            .position(
                array,
                context.casts.require(binder.bind(written), SqlType.INTEGER, "an array subscript"),
                written.offset());
  }

  Expr quantified(Expression.QuantifiedArray quantified) {
    int offset = quantified.offset();
    String symbol = quantified.symbol();
    boolean isAll = quantified.isAll();
    Supplier<Operand> values = binder.reusable(quantified.value());
    Supplier<Operand> arrays = binder.reusable(quantified.array());
    Operand value = values.get();
    Expr array = typed(arrays.get(), symbol, value, offset);
    SqlType elementType = array.type().elementType();
    Operand element = new Operand(CorrelatedTests.element(elementType).ref(), offset);
    Expr test =
        PredicateBinder.requireBoolean(
            context.operators.infix(symbol, value, element, offset),
            SqlState.WRONG_OBJECT_TYPE,
            offset);

    List<Operand> elements = knownElements(array, offset);
    if (elements != null && elements.isEmpty()) {
      return isAll ? Expr.TRUE : Expr.FALSE;
    }
    if (symbol.equals(isAll ? "<>" : "=")) {
      return PredicateBinder.negatedIf(
          isAll,
          elements == null
              ? has(array, value, element, offset)
              : context.comparisons.inList(value, elements, offset));
    }
    if (elements != null) {
      List<Expr> terms =
          elements.stream()
              .map(each -> context.operators.infix(symbol, values.get(), each, offset))
              .toList();
      return isAll ? Exprs.and(terms) : Exprs.or(terms);
    }
    binder.countSubquery(offset);
    Expr any =
        binder.correlated(
            context.correlatedTests.anyElement(
                array, PredicateBinder.negatedIf(isAll, test), offset));
    Expr isNull = new Expr.IsNull(context.casts.known(arrays.get()));
    return new Expr.Case(
        List.of(new Expr.When(isNull, new Expr.Literal(SqlType.BOOLEAN, null))),
        PredicateBinder.negatedIf(isAll, any));
  }

  private Expr typed(Operand array, String symbol, Operand value, int offset) {
    if (array.isUnknown()) {
      SqlType element = context.operators.rightType(symbol, value, offset);
      if (element.kind() == TypeKind.ARRAY) {
        throw Errors.at(
            offset, SqlState.UNDEFINED_OBJECT, "could not find array type for %s", element);
      }
      return context.casts.convert(array, SqlType.arrayOf(element));
    }
    if (array.kind() != TypeKind.ARRAY) {
      throw Errors.at(
          offset, SqlState.WRONG_OBJECT_TYPE, "ANY or ALL needs an array on its right side");
    }
    return array.expr();
  }

  /// The elements of a constructor or of a constant array; null for any other, and for NULL.
  private @Nullable List<Operand> knownElements(Expr array, int offset) {
    if (array instanceof Expr.Call call && call.function().name().equals(CONSTRUCTOR)) {
      return operands(call.arguments(), offset);
    }
    if (!(context.casts.fold(array) instanceof Expr.Literal(SqlType type, ByteBuffer bytes))) {
      return null;
    }
    SqlType element = type.elementType();
    VectorBuilder builder = VectorBuilder.of(element, Allocator.HEAP, 1);
    int count = ArrayCodec.of(type).read((TextVector) Values.repeat(type, bytes, 1), 0, builder);
    Vector vector = builder.build();
    return IntStream.range(0, count)
        .mapToObj(
            i -> new Operand(new Expr.Literal(element, Values.get(element, vector, i)), offset))
        .toList();
  }

  private Expr has(Expr array, Operand value, Operand element, int offset) {
    List<Expr> sides = context.comparisons.unify(Comparison.EQUAL, value, element, offset);
    SqlType compared = SqlType.arrayOf(sides.getLast().type());
    return call(
        "array_has",
        List.of(context.casts.convert(new Operand(array, offset), compared), sides.getFirst()),
        offset);
  }

  private Expr call(String function, List<Expr> arguments, int offset) {
    return context.overloads.function(function, operands(arguments, offset), offset).call();
  }

  private static List<Operand> operands(List<Expr> exprs, int offset) {
    return exprs.stream().map(expr -> new Operand(expr, offset)).toList();
  }
}
