package io.sluice.plan.catalog;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.Set;
import java.util.stream.Stream;

/// What one role may do.
///
/// @param roles the ids of those whose rights it has, with its own
public record Rights(Access access, boolean isSuperuser, Set<Long> roles) {
  public static final Rights UNLIMITED = new Rights(Access.INITIAL, true, Set.of());

  public static SluiceException denied(String message) {
    return new SluiceException(SqlState.INSUFFICIENT_PRIVILEGE, message);
  }

  public boolean actsAs(long role) {
    return isSuperuser || roles.contains(role);
  }

  public boolean owns(Securable object) {
    return isSuperuser || roles.contains(access.acl(object).owner());
  }

  public boolean has(Privilege privilege, Securable object) {
    // A session can name no temporary schema but its own.
    if (isSuperuser
        || (object instanceof Securable.Schema && Schemas.isTemporary(object.schema()))) {
      return true;
    }
    Acl acl = access.acl(object);
    return acl.grantedTo(Role.PUBLIC).contains(privilege)
        || roles.stream().anyMatch(role -> acl.grantedTo(role).contains(privilege));
  }

  /// Whether it owns the object or has any privilege on it, and so finds it in
  /// `information_schema`.
  public boolean sees(Securable object) {
    return owns(object)
        || Stream.of(Privilege.values()).anyMatch(privilege -> has(privilege, object));
  }
}
