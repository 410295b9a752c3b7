package io.sluice.engine.node;

import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// The records and enums that messages can hold, numbered alike in every process of one build.
///
/// They are found from the messages' own declarations: components, type arguments, the cases of
/// sealed types, and what requests answer. So a new plan node or message needs no code here.
final class MessageSchema {
  /// A record, or an enum, whose `constants` are then not empty.
  ///
  /// @param isRepeated whether a plan names the same few again and again, so that each is sent once
  record Shape(
      int number,
      List<Method> accessors,
      @Nullable Constructor<?> constructor,
      List<?> constants,
      boolean isRepeated) {}

  private final List<Shape> shapes = new ArrayList<>();
  private final Map<Class<?>, Shape> byClass = new HashMap<>();
  private final CRC32C fingerprint = new CRC32C();

  MessageSchema(List<Class<?>> roots) {
    Set<Class<?>> found = new HashSet<>();
    // An interval is the one record that a component of type `Object` may be.
    Stream.concat(Stream.of(Message.class, Interval.class), roots.stream())
        .forEach(root -> collect(root, found));
    found.stream()
        .filter(type -> type.isRecord() || type.isEnum())
        .sorted(Comparator.comparing(Class::getName))
        .forEach(this::add);
  }

  Shape shapeOf(Class<?> type) {
    Shape shape = byClass.get(type);
    if (shape == null) {
      throw new IllegalArgumentException(type + " cannot cross between nodes");
    }
    return shape;
  }

  Shape shape(int number) {
    return shapes.get(number);
  }

  int fingerprint() {
    return (int) fingerprint.getValue();
  }

  private static void collect(Type type, Set<Class<?>> found) {
    if (type instanceof ParameterizedType generic) {
      collect(generic.getRawType(), found);
      Arrays.stream(generic.getActualTypeArguments()).forEach(each -> collect(each, found));
    } else if (type instanceof WildcardType wildcard) {
      collect(wildcard.getUpperBounds()[0], found);
    } else if (type instanceof Class<?> plain
        && plain.getName().startsWith("io.sluice.")
        && found.add(plain)) {
      for (Type implemented : plain.getGenericInterfaces()) {
        if (implemented instanceof ParameterizedType request) {
          Arrays.stream(request.getActualTypeArguments()).forEach(each -> collect(each, found));
        }
      }
      if (plain.isRecord()) {
        Arrays.stream(plain.getRecordComponents())
            .forEach(each -> collect(each.getGenericType(), found));
      } else if (plain.isSealed() && !plain.isEnum()) {
        Arrays.stream(plain.getPermittedSubclasses()).forEach(each -> collect(each, found));
      }
    }
  }

  private void add(Class<?> type) {
    Shape shape =
        type.isEnum()
            ? new Shape(shapes.size(), List.of(), null, List.of(type.getEnumConstants()), false)
            : recordShape(type);
    shapes.add(shape);
    byClass.put(type, shape);
    StringBuilder declaration = new StringBuilder(type.getName());
    shape
        .accessors()
        .forEach(
            each ->
                declaration
                    .append(' ')
                    .append(each.getReturnType().getName())
                    .append(' ')
                    .append(each.getName()));
    shape.constants().forEach(each -> declaration.append(' ').append(((Enum<?>) each).name()));
    fingerprint.update(declaration.toString().getBytes(StandardCharsets.UTF_8));
  }

  private Shape recordShape(Class<?> type) {
    List<Method> accessors =
        Arrays.stream(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      accessors.forEach(accessor -> accessor.setAccessible(true));
      return new Shape(
          shapes.size(),
          accessors,
          constructor,
          List.of(),
          type == Column.class || type == SqlType.class);
    } catch (NoSuchMethodException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
