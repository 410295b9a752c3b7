package io.sluice.plan.catalog;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The roles of a database, and the owners and grants of its objects. The defaults describe a new
/// one.
public interface Access {
  Access INITIAL = new Access() {};

  /// In the order of their ids.
  default Collection<Role> roles() {
    return List.of(Role.ADMINISTRATOR);
  }

  default Optional<Role> role(long id) {
    return roles().stream().filter(role -> role.id() == id).findFirst();
  }

  default Optional<Role> role(String name) {
    return roles().stream().filter(role -> role.name().equals(name)).findFirst();
  }

  default Acl acl(Securable object) {
    return Acl.initial(object);
  }

  /// A temporary relation can outlive its owner.
  default String ownerName(Securable object) {
    return role(acl(object).owner()).map(Role::name).orElse("unknown");
  }

  /// The ids of the role and of those that it is a member of, at any depth.
  default Set<Long> withGroups(long id) {
    Set<Long> found = new HashSet<>();
    Deque<Long> pending = new ArrayDeque<>(List.of(id));
    while (!pending.isEmpty()) {
      role(pending.remove())
          .filter(role -> found.add(role.id()))
          .ifPresent(role -> pending.addAll(role.groups()));
    }
    return found;
  }

  /// @param id may be [Role#PUBLIC]
  default Rights rightsOf(long id) {
    return role(id).filter(Role::isSuperuser).isPresent()
        ? Rights.UNLIMITED
        : new Rights(this, false, withGroups(id));
  }
}
