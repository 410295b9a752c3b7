package io.sluice.plan.catalog;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A user, or a group of them.
///
/// @param id stays through renames. It comes from [Catalog#newTableId], so none is used twice.
/// @param verifier what is kept of its password, which no statement may show
/// @param groups the ids of the roles that it is directly a member of, and whose rights it has
public record Role(
    long id,
    String name,
    boolean isSuperuser,
    boolean canLogIn,
    @Nullable String verifier,
    Set<Long> groups) {
  /// The id under which something is granted to everyone.
  public static final long PUBLIC = -1;

  public static final long ADMINISTRATOR_ID = 0;

  /// As a new database has it. It stays a superuser, under that name.
  public static final Role ADMINISTRATOR =
      new Role(ADMINISTRATOR_ID, Catalog.ADMINISTRATOR, true, true, null, Set.of());

  public Role {
    groups = Set.copyOf(groups);
  }

  public static SluiceException missing(String name) {
    return new SluiceException(
        SqlState.UNDEFINED_OBJECT, "role \"%s\" does not exist".formatted(name));
  }

  /// The ids of the role and of those that it is a member of, at any depth.
  public static Set<Long> withAllGroups(long id, Function<Long, Optional<Role>> byId) {
    Set<Long> found = new HashSet<>();
    Deque<Long> pending = new ArrayDeque<>(List.of(id));
    while (!pending.isEmpty()) {
      byId.apply(pending.remove())
          .filter(role -> found.add(role.id))
          .ifPresent(role -> pending.addAll(role.groups));
    }
    return found;
  }

  public Role withName(String other) {
    return new Role(id, other, isSuperuser, canLogIn, verifier, groups);
  }

  public Role withSuperuser(boolean other) {
    return new Role(id, name, other, canLogIn, verifier, groups);
  }

  public Role withLogin(boolean other) {
    return new Role(id, name, isSuperuser, other, verifier, groups);
  }

  public Role withVerifier(@Nullable String other) {
    return new Role(id, name, isSuperuser, canLogIn, other, groups);
  }

  public Role withGroups(Set<Long> others) {
    return new Role(id, name, isSuperuser, canLogIn, verifier, others);
  }

  public Role withMembership(long group, boolean isMember) {
    Set<Long> others = new HashSet<>(groups);
    if (isMember) {
      others.add(group);
    } else {
      others.remove(group);
    }
    return withGroups(others);
  }

  /// Keeps the verifier out of messages.
  @Override
  public String toString() {
    return name;
  }
}
