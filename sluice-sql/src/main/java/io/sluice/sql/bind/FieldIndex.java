package io.sluice.sql.bind;

import io.sluice.sql.syntax.Name;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/// Finds fields by name.
final class FieldIndex {
  private final Context context;
  private final List<Field> fields;
  private final Map<String, List<Field>> byFoldedName;

  FieldIndex(Context context, List<Field> fields) {
    this.context = context;
    this.fields = fields;
    this.byFoldedName = fields.stream().collect(Collectors.groupingBy(field -> fold(field.name())));
  }

  List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /// The fields of that name or, if there are none, a file's that differ only in letter case.
  List<Field> matching(Name name) {
    List<Field> alike = byFoldedName.getOrDefault(fold(name.text()), List.of());
    List<Field> exact =
        alike.stream().filter(field -> Name.cut(field.name()).equals(name.text())).toList();
    return !exact.isEmpty() || name.isQuoted()
        ? exact
        : alike.stream().filter(field -> context.fileColumns.contains(field.column())).toList();
  }

  private static String fold(String name) {
    return Name.cut(name).toLowerCase(Locale.ROOT);
  }
}
