package io.sluice.plan.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Who owns an object, and who may do what with it. Roles are named by their ids.
///
/// @param grants with the owner's own, which start as every privilege, whether or not the object's
///   kind has it
public record Acl(long owner, Map<Long, Set<Privilege>> grants) {
  /// An id that no role has.
  public static final long NO_OWNER = -2;

  private static final Set<Privilege> ALL = Set.of(Privilege.values());
  private static final Acl PRIVATE = ownedBy(Role.ADMINISTRATOR_ID);
  private static final Acl USABLE = PRIVATE.granting(Role.PUBLIC, Set.of(Privilege.USAGE));
  private static final Acl READABLE = PRIVATE.granting(Role.PUBLIC, Set.of(Privilege.SELECT));

  public Acl {
    grants = Map.copyOf(grants);
  }

  public static Acl ownedBy(long owner) {
    return new Acl(owner, Map.of(owner, ALL));
  }

  /// That of an object for which none is stored.
  public static Acl initial(Securable object) {
    return switch (object) {
      case Securable.Schema(String name) -> Schemas.INITIAL.contains(name) ? USABLE : PRIVATE;
      case RelationName name -> Schemas.isSystem(name.schema()) ? READABLE : PRIVATE;
    };
  }

  /// Without what it has through other roles.
  public Set<Privilege> grantedTo(long role) {
    return grants.getOrDefault(role, Set.of());
  }

  public boolean mentions(long role) {
    return owner == role || grants.containsKey(role);
  }

  public Acl granting(long role, Set<Privilege> privileges) {
    return with(role, each -> privileges.contains(each) || grantedTo(role).contains(each));
  }

  public Acl revoking(long role, Set<Privilege> privileges) {
    return with(role, each -> !privileges.contains(each) && grantedTo(role).contains(each));
  }

  public Acl without(long role) {
    return revoking(role, ALL);
  }

  /// The old owner's grants go to the new one.
  public Acl withOwner(long other) {
    return new Acl(other, without(owner).granting(other, grantedTo(owner)).grants);
  }

  private Acl with(long role, Predicate<Privilege> isHeld) {
    Set<Privilege> held = ALL.stream().filter(isHeld).collect(Collectors.toUnmodifiableSet());
    Map<Long, Set<Privilege>> next = new HashMap<>(grants);
    if (held.isEmpty()) {
      next.remove(role);
    } else {
      next.put(role, held);
    }
    return new Acl(owner, next);
  }
}
