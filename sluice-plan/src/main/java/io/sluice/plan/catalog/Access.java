package io.sluice.plan.catalog;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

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

  /// @param id may be [Role#PUBLIC]
  default Rights rightsOf(long id) {
    return role(id).filter(Role::isSuperuser).isPresent()
        ? Rights.UNLIMITED
        : new Rights(this, false, Role.withAllGroups(id, this::role));
  }
}
