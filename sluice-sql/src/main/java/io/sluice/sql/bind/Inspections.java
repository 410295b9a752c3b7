package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds `DESCRIBE` and `SUMMARIZE`, each as a query with a row for every column of its subject.
final class Inspections {
  private static final List<String> DESCRIPTION =
      List.of("column_name", "column_type", "nullable", "key", "default_value");
  private static final List<SqlType> DESCRIPTION_TYPES =
      List.of(SqlType.TEXT, SqlType.TEXT, SqlType.BOOLEAN, SqlType.TEXT, SqlType.TEXT);

  private final Context context;
  private final Query.Inspection written;
  private final Scope outer;

  Inspections(Context context, Query.Inspection written, Scope outer) {
    this.context = context;
    this.written = written;
    this.outer = outer;
  }

  BoundQuery bind() {
    Rows subject = new FromBinder(context, outer).bind(List.of(written.subject()));
    return written.summarizes() ? summarize(subject) : describe(subject);
  }

  /// The subject's plan is dropped, so no row is read.
  private BoundQuery describe(Rows subject) {
    TableDefinition table =
        written.subject() instanceof FromItem.Table(List<Name> name)
                && !(subject.plan() instanceof Plan.CteScan)
                && new RelationNames(context.catalog).find(name).orElse(null)
                    instanceof TableDefinition found
            ? found
            : null;
    List<List<Expr>> rows = new ArrayList<>();
    for (Field field : subject.fields()) {
      int ordinal = table == null ? -1 : table.columnNames().indexOf(field.name());
      ColumnDefinition column =
          table == null || ordinal < 0
              ? new ColumnDefinition(field.name(), field.column().type(), false)
              : table.columns().get(ordinal);
      rows.add(
          List.of(
              text(field.name()),
              text(typeName(field)),
              new Expr.Literal(SqlType.BOOLEAN, !column.notNull()),
              text(table == null ? null : key(table, ordinal)),
              text(column.identity() == null ? column.defaultValue() : "identity")));
    }
    List<Column> output =
        IntStream.range(0, DESCRIPTION.size())
            .mapToObj(i -> context.ids.newColumn(DESCRIPTION.get(i), DESCRIPTION_TYPES.get(i)))
            .toList();
    return BoundQuery.of(new Plan.Values(output, List.copyOf(rows)), DESCRIPTION, written.offset());
  }

  private static @Nullable String key(TableDefinition table, int ordinal) {
    List<Index> keys =
        table.indexes().stream()
            .filter(index -> index.isUnique() && index.ordinals().contains(ordinal))
            .toList();
    if (keys.isEmpty()) {
      return null;
    }
    return keys.stream().anyMatch(index -> index.kind() == Index.Kind.PRIMARY_KEY)
        ? "primary"
        : "unique";
  }

  /// One aggregation computes every figure in one pass, and `unnest` turns its row into many.
  private BoundQuery summarize(Rows subject) {
    List<Field> fields = subject.fields();
    List<String> aliases = IntStream.range(0, fields.size()).mapToObj(i -> "c" + i).toList();
    StringJoiner sql = new StringJoiner(", ", "SELECT ", "");
    for (Figure figure : Figure.values()) {
      StringJoiner values =
          new StringJoiner(", ", "pg_catalog.unnest(ARRAY[", "]::" + figure.type + "[])");
      for (int i = 0; i < fields.size(); i++) {
        values.add(expression(figure, fields.get(i), aliases.get(i)));
      }
      sql.add(values + " AS " + figure.name().toLowerCase(Locale.ROOT));
    }
    Query.Select select = (Query.Select) Parser.viewQuery(sql.toString(), written.offset());
    return new SelectBinder(
            context, select, Rows.named(subject.plan(), "", aliases, subject.columns()), outer)
        .bind(new Query.Ordered(select, List.of(), null, null));
  }

  /// The columns of `SUMMARIZE`.
  private enum Figure {
    COLUMN_NAME("text"),
    COLUMN_TYPE("text"),
    MIN("text"),
    MAX("text"),
    APPROX_UNIQUE("bigint"),
    AVG("float8"),
    STD("float8"),
    COUNT("bigint"),
    NULL_PERCENTAGE("numeric");

    final String type;

    Figure(String type) {
      this.type = type;
    }
  }

  private String expression(Figure figure, Field field, String alias) {
    TypeKind kind = field.column().type().kind();
    boolean isNumber = kind.isInteger() || kind.isFloat() || kind == TypeKind.NUMERIC;
    boolean isNested = kind == TypeKind.JSON || kind == TypeKind.JSONB || kind == TypeKind.ARRAY;
    boolean hasOwnMinimum =
        context.functions.overloads("min").stream()
            .anyMatch(overload -> overload.id().parameters().contains(kind));
    String value = hasOwnMinimum && !isNested ? alias : alias + "::text";
    return switch (figure) {
      case COLUMN_NAME -> Quoting.literal(field.name());
      case COLUMN_TYPE -> Quoting.literal(typeName(field));
      case MIN, MAX -> isNested ? "NULL" : "pg_catalog." + figure + "(" + value + ")::text";
      case APPROX_UNIQUE -> "pg_catalog.approx_count_distinct(" + value + ")";
      case AVG -> isNumber ? statistic("avg", alias, kind) : "NULL";
      case STD -> isNumber ? statistic("stddev", alias, kind) : "NULL";
      case COUNT -> "pg_catalog.count(*)";
      case NULL_PERCENTAGE ->
          "pg_catalog.round(100 - 100.0 * pg_catalog.count("
              + alias
              + ") / nullif(pg_catalog.count(*), 0), 2)";
    };
  }

  /// NULL for a column with floats whose squares might overflow, which would fail the statement.
  private static String statistic(String function, String alias, TypeKind kind) {
    String call = "pg_catalog." + function + "(" + alias + "::float8)";
    String isModest = "pg_catalog.abs(" + alias + ") < 1e140::float8";
    return kind == TypeKind.DOUBLE
        ? "CASE WHEN pg_catalog.bool_and(%s) THEN %s FILTER (WHERE %1$s) END"
            .formatted(isModest, call)
        : call;
  }

  /// The type that `CREATE TABLE AS` would give it.
  private String typeName(Field field) {
    return context.declaredModifiers.storedType(field.column()).toString();
  }

  private static Expr text(@Nullable String value) {
    return new Expr.Literal(SqlType.TEXT, value);
  }
}
