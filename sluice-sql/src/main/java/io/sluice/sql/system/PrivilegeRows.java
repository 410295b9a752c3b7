package io.sluice.sql.system;

import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/// The rows of `information_schema.table_privileges` and `column_privileges`. A role sees the
/// grants that it gave or holds.
final class PrivilegeRows {
  /// Those that the SQL standard also has for single columns.
  private static final Set<Privilege> OF_COLUMNS =
      Set.of(Privilege.INSERT, Privilege.SELECT, Privilege.UPDATE);

  private PrivilegeRows() {}

  static Stream<Map<String, Object>> ofTable(Catalog catalog, Definition relation) {
    return rows(catalog, relation, Privilege.OF_TABLES);
  }

  static Stream<Map<String, Object>> ofColumns(Catalog catalog, Definition relation) {
    return relation.columnNames().stream()
        .flatMap(
            column ->
                rows(catalog, relation, OF_COLUMNS)
                    .map(
                        row -> {
                          row.put("column_name", column);
                          return row;
                        }));
  }

  private static Stream<Map<String, Object>> rows(
      Catalog catalog, Definition relation, Set<Privilege> shown) {
    Access access = catalog.access();
    RelationName name = relation.fullName();
    Acl acl = access.acl(name);
    List<Map<String, Object>> rows = new ArrayList<>();
    new TreeMap<>(acl.grants())
        .forEach(
            (role, privileges) -> {
              if (role == Role.PUBLIC
                  || catalog.rights().actsAs(role)
                  || catalog.rights().owns(name)) {
                for (Privilege privilege :
                    privileges.stream().filter(shown::contains).sorted().toList()) {
                  Map<String, Object> row = InformationSchema.rowAbout(catalog, name);
                  row.put("grantor", access.ownerName(name));
                  row.put("grantee", access.role(role).map(Role::name).orElse("PUBLIC"));
                  row.put("privilege_type", privilege.name());
                  row.put("is_grantable", InformationSchema.yesOrNo(role == acl.owner()));
                  row.put(
                      "with_hierarchy", InformationSchema.yesOrNo(privilege == Privilege.SELECT));
                  rows.add(row);
                }
              }
            });
    return rows.stream();
  }
}
