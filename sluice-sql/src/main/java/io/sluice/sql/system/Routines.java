package io.sluice.sql.system;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// All the functions that one statement can call: built-in, in Java and in SQL. Thread-safe.
final class Routines {
  private static final long FIRST_BUILT_IN = 7000;
  private static final Pattern CALLABLE = Pattern.compile("\\w+");

  /// Listing the built-ins is slow, and they are the same for every database.
  private static volatile @Nullable List<ProcRow> listed;

  private final SystemCatalog system;
  private final List<ProcRow> all = new ArrayList<>();
  private final Map<Long, ProcRow> byOid = new HashMap<>();
  private final Map<String, List<ProcRow>> byName;

  Routines(SystemCatalog system, FunctionCatalog builtIns) {
    this.system = system;
    all.addAll(builtIns(builtIns));
    for (FunctionDefinition function : system.catalog().javaFunctions()) {
      all.add(
          ProcRow.ofUser(
              Inventory.derivedOid(function.fullName(), Part.WHOLE),
              Inventory.SYSTEM_SCHEMA,
              function));
    }
    all.addAll(system.inventory().functions);
    all.forEach(each -> byOid.put(each.oid(), each));
    byName = all.stream().collect(Collectors.groupingBy(each -> each.function().name()));
  }

  List<ProcRow> all() {
    return all;
  }

  Optional<ProcRow> find(long oid) {
    return Optional.ofNullable(byOid.get(oid));
  }

  /// @param schema null for those that the name alone means
  List<ProcRow> named(@Nullable String schema, String name) {
    return byName.getOrDefault(name, List.of()).stream()
        .filter(each -> schema == null ? isVisible(each) : each.function().schema().equals(schema))
        .toList();
  }

  /// Whether it is on the path, and none with the same parameters comes earlier.
  boolean isVisible(ProcRow routine) {
    FunctionDefinition function = routine.function();
    int rank = rank(function);
    return rank >= 0
        && byName.getOrDefault(function.name(), List.of()).stream()
            .map(ProcRow::function)
            .noneMatch(
                other ->
                    rank(other) >= 0
                        && rank(other) < rank
                        && other.parameterTypes().equals(function.parameterTypes()));
  }

  private int rank(FunctionDefinition function) {
    return function.isTemporary() ? -1 : system.path().indexOf(function.schema());
  }

  private static List<ProcRow> builtIns(FunctionCatalog functions) {
    List<ProcRow> rows = listed;
    if (rows == null) {
      rows = new ArrayList<>();
      List<Signature> signatures = new ArrayList<>(functions.all());
      PgFunctions.ALL
          .values()
          .forEach(overloads -> overloads.forEach(each -> signatures.add(each.signature())));
      for (Signature signature : signatures) {
        String name = signature.id().name();
        if (CALLABLE.matcher(name).matches() && !FunctionCatalog.INTERNAL.contains(name)) {
          rows.add(builtIn(FIRST_BUILT_IN + rows.size(), signature));
        }
      }
      listed = rows;
    }
    return rows;
  }

  private static ProcRow builtIn(long oid, Signature signature) {
    FunctionDefinition function =
        new FunctionDefinition(
            Schemas.SYSTEM,
            signature.id().name(),
            signature.id().parameters().stream()
                .map(kind -> new FunctionDefinition.Parameter("", SqlType.of(kind), null))
                .toList(),
            signature.kind() == FunctionKind.SET,
            List.of(new ColumnDefinition("", resultType(signature), false)),
            new FunctionDefinition.Traits(signature.volatility(), false, true),
            FunctionDefinition.Form.JAVA,
            "",
            List.of());
    return new ProcRow(
        oid,
        Inventory.SYSTEM_SCHEMA,
        function,
        signature.isAggregate() ? "a" : signature.kind() == FunctionKind.WINDOW ? "w" : "f",
        ProcRow.INTERNAL,
        signature.isVariadic());
  }

  /// A record stands in for any type, and is recognized in the result.
  private static SqlType resultType(Signature signature) {
    SqlType any = SqlType.of(TypeKind.RECORD);
    List<Expr> arguments =
        signature.id().parameters().stream()
            .<Expr>map(
                kind ->
                    new Expr.Literal(
                        switch (kind) {
                          case UNKNOWN, ELEMENT -> any;
                          case ARRAY -> SqlType.arrayOf(any);
                          default -> SqlType.of(kind);
                        },
                        null))
            .toList();
    try {
      SqlType result = signature.resultType().apply(arguments);
      return result.equals(any)
          ? SqlType.of(TypeKind.ELEMENT)
          : any.equals(result.element()) ? SqlType.of(TypeKind.ARRAY) : result;
    } catch (SluiceException _) {
      // It takes only some arrays, which its signature cannot say.
      return SqlType.UNKNOWN;
    }
  }
}
