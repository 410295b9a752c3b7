package io.sluice.engine.catalog;

import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.Role;
import io.sluice.plan.catalog.Securable;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// What a transaction sees, less what others have taken away since it began. Otherwise a user could
/// keep a right by keeping a transaction open.
///
/// A new grant does not count: it may be on another table of the same name.
record RemainingAccess(Access seen, Access atStart, Access latest) implements Access {
  @Override
  public Collection<Role> roles() {
    return seen.roles().stream().flatMap(role -> role(role.id()).stream()).toList();
  }

  @Override
  public Optional<Role> role(long id) {
    Optional<Role> now = latest.role(id);
    return now.equals(atStart.role(id))
        ? seen.role(id)
        : seen.role(id).flatMap(own -> now.map(other -> common(own, other)));
  }

  @Override
  public Optional<Role> role(String name) {
    return seen.role(name).flatMap(role -> role(role.id()));
  }

  @Override
  public Acl acl(Securable object) {
    Acl own = seen.acl(object);
    Acl now = latest.acl(object);
    if (now.equals(atStart.acl(object))) {
      return own;
    }
    Acl common = new Acl(own.owner() == now.owner() ? own.owner() : Acl.NO_OWNER, own.grants());
    for (long role : own.grants().keySet()) {
      Set<Privilege> lost = EnumSet.allOf(Privilege.class);
      lost.removeAll(now.grantedTo(role));
      common = common.revoking(role, lost);
    }
    return common;
  }

  private static Role common(Role own, Role now) {
    return own.withSuperuser(own.isSuperuser() && now.isSuperuser())
        .withGroups(
            own.groups().stream().filter(now.groups()::contains).collect(Collectors.toSet()));
  }
}
