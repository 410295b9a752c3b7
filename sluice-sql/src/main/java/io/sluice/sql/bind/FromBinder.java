package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.FromItem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds one `FROM` clause.
final class FromBinder {
  private final Context context;
  private final Scope outer;

  FromBinder(Context context, Scope outer) {
    this.context = context;
    this.outer = outer;
  }

  Rows bind(List<FromItem> items) {
    if (items.isEmpty()) {
      return Rows.single();
    }
    int joins = items.size() - 1;
    context.nesting.enter(joins, items.getLast().offset());
    Rows rows = bind(items.getFirst(), outer);
    for (FromItem item : items.subList(1, items.size())) {
      rows = new JoinBinder(context, rows, bind(item, outer.with(rows)), item.offset()).cross();
    }
    context.nesting.leave(joins);
    return rows;
  }

  /// @param lateral also has the items to the left, which only a function's arguments can see
  private Rows bind(FromItem item, Scope lateral) {
    return item instanceof FromItem.Aliased aliased
        ? aliased(aliased, lateral)
        : bind(item, null, lateral);
  }

  private Rows bind(FromItem item, @Nullable String alias, Scope lateral) {
    return switch (item) {
      case FromItem.Table table -> new Relations(context).read(table.name(), alias, outer);
      case FromItem.File file -> new TableFunctions(context, lateral).file(file.path(), alias);
      case FromItem.TableFunction call -> new TableFunctions(context, lateral).bind(call, alias);
      case FromItem.Derived derived ->
          new QueryBinder(context).bind(derived.query(), outer).asRows("");
      case FromItem.Aliased aliased -> aliased(aliased, lateral);
      case FromItem.Join join -> {
        context.nesting.enter(1, join.offset());
        Rows left = bind(join.left(), lateral);
        Rows right = bind(join.right(), lateral.with(left));
        Rows joined = new JoinBinder(context, left, right, join.offset()).bind(join, outer);
        context.nesting.leave(1);
        yield joined;
      }
    };
  }

  private Rows aliased(FromItem.Aliased aliased, Scope lateral) {
    String alias = aliased.alias().text();
    Rows rows = bind(aliased.source(), alias, lateral);
    List<String> names =
        Rows.rename(
            rows.names(),
            aliased.columns(),
            SqlState.INVALID_COLUMN_REFERENCE,
            "table \"" + alias + "\"");
    return Rows.named(rows.plan(), alias, names, rows.columns());
  }
}
