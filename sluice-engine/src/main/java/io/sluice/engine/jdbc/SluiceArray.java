package io.sluice.engine.jdbc;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.plan.Expr;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Map;

/// An array's elements, which stay good after its result set has moved on.
final class SluiceArray implements Array {
  private final SqlType elementType;
  private final VectorBuilder elements;
  private final ZoneId zone;

  private SluiceArray(SqlType elementType, ZoneId zone) {
    this.elementType = elementType;
    this.zone = zone;
    elements = VectorBuilder.of(elementType, Allocator.HEAP, 16);
  }

  static SluiceArray read(SqlType type, TextVector arrays, int row, ZoneId zone) {
    SluiceArray array = new SluiceArray(type.elementType(), zone);
    ArrayCodec.of(type).read(arrays, row, array.elements);
    return array;
  }

  /// As [java.sql.Connection#createArrayOf] says.
  static SluiceArray create(String typeName, Object[] values, ZoneId zone) throws SQLException {
    try {
      return of(SqlType.of(TypeKind.named(typeName)), values, zone);
    } catch (SluiceException error) {
      throw SqlExceptions.of(error);
    }
  }

  /// Converts the values of any Java array.
  static SluiceArray of(SqlType elementType, Object values, ZoneId zone) {
    SluiceArray array = new SluiceArray(elementType, zone);
    for (int i = 0; i < java.lang.reflect.Array.getLength(values); i++) {
      Expr.Literal element = Literals.of(java.lang.reflect.Array.get(values, i), zone);
      if (element.type().kind() == TypeKind.ARRAY) {
        throw SluiceException.unsupported("an array of more than one dimension");
      }
      array.elements.appendValue(Literals.valueAs(element, elementType, zone));
    }
    return array;
  }

  Expr.Literal toLiteral() {
    SqlType type = SqlType.arrayOf(elementType);
    ByteBuilder bytes = new ByteBuilder(Allocator.HEAP, 64);
    ArrayCodec.of(type).write(elements.build(), 0, elements.size(), bytes);
    return new Expr.Literal(type, ByteBuffer.wrap(bytes.cut(0)).asReadOnlyBuffer());
  }

  /// The elements, each converted to a class that may be primitive.
  Object toJavaArray(Class<?> elementClass) {
    Class<?> boxed = MethodType.methodType(elementClass).wrap().returnType();
    Object values = java.lang.reflect.Array.newInstance(elementClass, elements.size());
    Vector vector = elements.build();
    for (int i = 0; i < elements.size(); i++) {
      if (!vector.isNull(i)) {
        java.lang.reflect.Array.set(values, i, new Cell(elementType, vector, i, zone).as(boxed));
      } else if (elementClass.isPrimitive()) {
        throw new SluiceException(
            SqlState.NULL_VALUE_NOT_ALLOWED, "a NULL element cannot be read as " + elementClass);
      }
    }
    return values;
  }

  @Override
  public String getBaseTypeName() {
    return JdbcTypes.describe(elementType).name();
  }

  @Override
  public int getBaseType() {
    return JdbcTypes.describe(elementType).code();
  }

  @Override
  public Object[] getArray() {
    return (Object[]) toJavaArray(JdbcTypes.describe(elementType).javaClass());
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    if (index < 1 || count < 0 || index - 1 > elements.size() - count) {
      throw SqlExceptions.of(
          SqlState.ARRAY_SUBSCRIPT_ERROR,
          "an array of %d elements has no %d from number %d on"
              .formatted(elements.size(), count, index));
    }
    return Arrays.copyOfRange(getArray(), (int) index - 1, (int) index - 1 + count);
  }

  /// PostgreSQL's text form.
  @Override
  public String toString() {
    return Literals.text(toLiteral(), zone);
  }

  // spotless:off
  @Override public void free() {}
  @Override public Object getArray(Map<String, Class<?>> map) { return getArray(); }
  @Override public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException { return getArray(index, count); }
  @Override public ResultSet getResultSet() throws SQLException { throw SqlExceptions.unsupported("reading an array as a result set"); }
  @Override public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException { return getResultSet(); }
  @Override public ResultSet getResultSet(long index, int count) throws SQLException { return getResultSet(); }
  @Override public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map) throws SQLException { return getResultSet(); }
  // spotless:on
}
