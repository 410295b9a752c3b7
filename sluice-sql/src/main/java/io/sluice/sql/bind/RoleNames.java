package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Role;
import io.sluice.sql.syntax.Name;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/// Finds the role that a name means.
record RoleNames(Catalog catalog) {
  private static final String PUBLIC = "public";
  private static final Set<String> OWN = Set.of("current_role", "current_user", "session_user");

  Optional<Role> find(Name name) {
    return isOwn(name)
        ? catalog.access().role(catalog.userId())
        : catalog.access().role(name.text());
  }

  Role get(Name name) {
    return find(name).orElseThrow(() -> Role.missing(name.text()).at(name.offset()));
  }

  long grantee(Name name) {
    return name.text().equals(PUBLIC) ? Role.PUBLIC : get(name).id();
  }

  static boolean isSpecial(Name name) {
    return isOwn(name) || name.text().equals(PUBLIC);
  }

  /// The name, if a role may be given it.
  String fresh(Name name) {
    String text = name.text();
    if (isOwn(name)) {
      throw Errors.at(
          name.offset(),
          SqlState.RESERVED_NAME,
          "%s cannot be used as a role name here",
          text.toUpperCase(Locale.ROOT));
    }
    if (text.equals(PUBLIC) || text.equals("none") || text.startsWith("pg_")) {
      throw Errors.at(name.offset(), SqlState.RESERVED_NAME, "role name \"%s\" is reserved", text);
    }
    if (find(name).isPresent()) {
      throw Errors.at(name.offset(), SqlState.DUPLICATE_OBJECT, "role \"%s\" already exists", text);
    }
    return text;
  }

  private static boolean isOwn(Name name) {
    return !name.isQuoted() && OWN.contains(name.text());
  }
}
