package io.sluice.sql.system;

import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Role;
import io.sluice.plan.catalog.Securable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What `pg_catalog` says of roles, owners and grants.
final class RoleRows {
  static final long ADMINISTRATOR = 10;

  private RoleRows() {}

  static long oidOf(long roleId) {
    return roleId == Role.ADMINISTRATOR_ID ? ADMINISTRATOR : Part.FIRST_OID + roleId;
  }

  static Optional<Role> find(Catalog catalog, long oid) {
    return catalog
        .access()
        .role(oid == ADMINISTRATOR ? Role.ADMINISTRATOR_ID : oid - Part.FIRST_OID)
        .filter(role -> oidOf(role.id()) == oid);
  }

  static long ownerOf(Catalog catalog, Securable object) {
    return oidOf(catalog.access().acl(object).owner());
  }

  /// As PostgreSQL writes an `aclitem[]`. Null while only its owner has any, and has all.
  static @Nullable List<String> grants(Catalog catalog, Securable object, Set<Privilege> possible) {
    Access access = catalog.access();
    Acl acl = access.acl(object);
    if (acl.grants().size() == 1 && acl.grantedTo(acl.owner()).containsAll(possible)) {
      return null;
    }
    List<String> items = new ArrayList<>();
    for (long role :
        acl.grants().keySet().stream()
            .sorted(
                Comparator.<Long, Boolean>comparing(id -> id != acl.owner())
                    .thenComparing(id -> id))
            .toList()) {
      String letters =
          acl.grantedTo(role).stream()
              .filter(possible::contains)
              .sorted()
              .map(each -> String.valueOf(each.letter()))
              .collect(Collectors.joining());
      if (!letters.isEmpty()) {
        items.add(
            access.role(role).map(each -> Quoting.name(each.name())).orElse("")
                + "="
                + letters
                + "/"
                + Quoting.name(access.ownerName(object)));
      }
    }
    return items;
  }

  /// The rows of `pg_roles`, or of `pg_user`.
  static List<SystemRow> roles(SystemCatalog system, boolean onlyUsers) {
    return system.catalog().access().roles().stream()
        .filter(role -> !onlyUsers || role.canLogIn())
        .<SystemRow>map(
            role ->
                (column, _) ->
                    switch (column) {
                      case "oid", "usesysid" -> oidOf(role.id());
                      case "rolname", "usename" -> role.name();
                      case "rolsuper", "usesuper", "rolcreaterole" -> role.isSuperuser();
                      case "rolcanlogin" -> role.canLogIn();
                      default -> null;
                    })
        .toList();
  }

  static List<SystemRow> memberships(SystemCatalog system) {
    List<SystemRow> rows = new ArrayList<>();
    for (Role member : system.catalog().access().roles()) {
      member.groups().stream()
          .sorted()
          .forEach(
              group ->
                  rows.add(
                      SystemRow.of(
                          Map.of(
                              "oid",
                              Inventory.derivedOid(
                                  new RelationName(
                                      Long.toString(group), Long.toString(member.id())),
                                  Part.WHOLE),
                              "roleid",
                              oidOf(group),
                              "member",
                              oidOf(member.id())))));
    }
    return rows;
  }
}
