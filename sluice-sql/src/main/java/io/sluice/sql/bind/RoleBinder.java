package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Role;
import io.sluice.sql.syntax.AccessCommand;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Binds one statement that creates, alters or drops roles, or changes their members.
final class RoleBinder {
  private static final Pattern MD5_HASH = Pattern.compile("md5[0-9a-f]{32}");

  private final Catalog catalog;
  private final RoleNames names;
  private final Permissions permissions;
  private final List<CatalogEdit> edits = new ArrayList<>();

  /// By their ids, as the edits so far leave them. Empty for one that is dropped.
  private final Map<Long, Optional<Role>> edited = new HashMap<>();

  RoleBinder(Catalog catalog) {
    this.catalog = catalog;
    names = new RoleNames(catalog);
    permissions = Permissions.of(catalog);
  }

  Statement create(AccessCommand.CreateRole create) {
    permissions.requireSuperuser("to create role", create.name().offset());
    Role plain =
        new Role(
            catalog.newTableId(),
            names.fresh(create.name()),
            false,
            create.isUser(),
            null,
            Set.of());
    Role role = withOptions(plain, create.options());
    put(role);
    for (Command.Option option : create.options()) {
      switch (option.name().text()) {
        case "groups" ->
            option.values().forEach(group -> join(role, names.get(group), group.offset()));
        case "members" ->
            option.values().forEach(member -> join(names.get(member), role, member.offset()));
        default -> {}
      }
    }
    return new Statement.Define("CREATE ROLE", edits);
  }

  Statement alter(AccessCommand.AlterRole alter) {
    Role role = names.get(alter.name());
    int offset = alter.name().offset();
    if (role.id() != catalog.userId()
        || !alter.options().stream().allMatch(option -> option.name().text().equals("password"))) {
      permissions.requireSuperuser("to alter role", offset);
    }
    Role altered = withOptions(role, alter.options());
    if (role.id() == Role.ADMINISTRATOR_ID && !(altered.isSuperuser() && altered.canLogIn())) {
      throw Errors.at(offset, SqlState.FEATURE_NOT_SUPPORTED, "permission denied to alter role")
          .detail("The role %s must keep SUPERUSER and LOGIN.".formatted(role.name()));
    }
    put(altered);
    return new Statement.Define("ALTER ROLE", edits);
  }

  Statement rename(AccessCommand.RenameRole rename) {
    Role role = names.get(rename.name());
    int offset = rename.name().offset();
    if (role.id() == catalog.userId() || role.id() == Role.ADMINISTRATOR_ID) {
      throw Errors.at(
          offset,
          SqlState.FEATURE_NOT_SUPPORTED,
          "%s cannot be renamed",
          role.id() == catalog.userId() ? "session user" : "role " + role.name());
    }
    String name = names.fresh(rename.newName());
    permissions.requireSuperuser("to rename role", offset);
    put(role.withName(name));
    return new Statement.Define("ALTER ROLE", edits);
  }

  Statement drop(AccessCommand.DropRoles drop) {
    for (Name name : drop.names()) {
      permissions.requireSuperuser("to drop role", name.offset());
      if (RoleNames.isSpecial(name)) {
        throw Errors.at(
            name.offset(),
            SqlState.INVALID_PARAMETER_VALUE,
            "cannot use special role specifier in DROP ROLE");
      }
      Role role = names.find(name).flatMap(found -> current(found.id())).orElse(null);
      if (role != null) {
        drop(role, name.offset());
      } else if (drop.ifExists()) {
        RelationNames.skip(catalog, Role.missing(name.text()).report().message());
      } else {
        throw Role.missing(name.text()).at(name.offset());
      }
    }
    return new Statement.Define("DROP ROLE", edits);
  }

  Statement membership(AccessCommand.Membership change) {
    List<Role> members = change.members().stream().map(names::get).toList();
    for (Name name : change.groups()) {
      Role group = names.get(name);
      permissions.requireSuperuser(
          "to %s role \"%s\"".formatted(change.grants() ? "grant" : "revoke", group.name()),
          name.offset());
      for (Role member : members) {
        if (change.grants()) {
          join(member, group, name.offset());
        } else {
          leave(member, group);
        }
      }
    }
    return new Statement.Define(change.grants() ? "GRANT ROLE" : "REVOKE ROLE", edits);
  }

  private Role withOptions(Role role, List<Command.Option> options) {
    Set<String> seen = new HashSet<>();
    for (Command.Option option : options) {
      if (!seen.add(option.name().text())) {
        throw Errors.at(
            option.name().offset(), SqlState.SYNTAX_ERROR, "conflicting or redundant options");
      }
      boolean isOn = !option.values().isEmpty();
      role =
          switch (option.name().text()) {
            case "superuser" -> role.withSuperuser(isOn);
            case "login" -> role.withLogin(isOn);
            case "password" ->
                role.withVerifier(isOn ? verifier(option.values().getFirst()) : null);
            // The parser lets the others through only where they say what holds for every role.
            default -> role;
          };
    }
    return role;
  }

  private @Nullable String verifier(Name password) {
    if (password.text().isEmpty()) {
      catalog.notice("empty string is not a valid password, clearing password");
      return null;
    }
    if (MD5_HASH.matcher(password.text()).matches()) {
      throw Errors.unsupported(password.offset(), "an MD5 password")
          .hint("Give the password itself, or a SCRAM-SHA-256 verifier.");
    }
    return catalog.verifier(password.text());
  }

  private void drop(Role role, int offset) {
    if (role.id() == catalog.userId()) {
      throw Errors.at(offset, SqlState.OBJECT_IN_USE, "current user cannot be dropped");
    }
    if (role.id() == Role.ADMINISTRATOR_ID) {
      throw Errors.at(
          offset,
          SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
          "cannot drop role %s because it is required by the database system",
          role.name());
    }
    new OwnerBinder(catalog).requireUnneeded(role, offset);
    for (Role member : catalog.access().roles()) {
      current(member.id()).ifPresent(now -> setMembership(now, role, false));
    }
    edits.add(new CatalogEdit.SetRole(current(role.id()).orElseThrow(), null));
    edited.put(role.id(), Optional.empty());
  }

  private void join(Role member, Role group, int offset) {
    if (Role.withAllGroups(group.id(), this::current).contains(member.id())) {
      throw Errors.at(
          offset,
          SqlState.INVALID_GRANT_OPERATION,
          "role \"%s\" is a member of role \"%s\"",
          group.name(),
          member.name());
    }
    if (!setMembership(member, group, true)) {
      catalog.notice(
          "role \"%s\" has already been granted membership in role \"%s\""
              .formatted(member.name(), group.name()));
    }
  }

  private void leave(Role member, Role group) {
    if (!setMembership(member, group, false)) {
      catalog.warn(
          "role \"%s\" has not been granted membership in role \"%s\""
              .formatted(member.name(), group.name()));
    }
  }

  /// False if that changes nothing.
  private boolean setMembership(Role member, Role group, boolean isMember) {
    Role now = current(member.id()).orElseThrow();
    put(now.withMembership(group.id(), isMember));
    return now.groups().contains(group.id()) != isMember;
  }

  private Optional<Role> current(long id) {
    return edited.getOrDefault(id, catalog.access().role(id));
  }

  private void put(Role role) {
    Role before = current(role.id()).orElse(null);
    if (!role.equals(before)) {
      edited.put(role.id(), Optional.of(role));
      edits.add(new CatalogEdit.SetRole(before, role));
    }
  }
}
