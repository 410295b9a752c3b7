package io.sluice.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Role;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.Securable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/// The roles, owners and grants of one [Version].
///
/// @param acls only those that are not [Acl#initial]
record StoredAccess(TreePMap<Long, Role> byId, PMap<String, Role> byName, PMap<Securable, Acl> acls)
    implements Access {
  static final StoredAccess EMPTY =
      new StoredAccess(
          TreePMap.singleton(Role.ADMINISTRATOR_ID, Role.ADMINISTRATOR),
          HashTreePMap.singleton(Role.ADMINISTRATOR.name(), Role.ADMINISTRATOR),
          HashTreePMap.empty());

  @Override
  public Collection<Role> roles() {
    return byId.values();
  }

  @Override
  public Optional<Role> role(long id) {
    return Optional.ofNullable(byId.get(id));
  }

  @Override
  public Optional<Role> role(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  @Override
  public Acl acl(Securable object) {
    Acl stored = acls.get(object);
    return stored == null ? Acl.initial(object) : stored;
  }

  StoredAccess with(Securable object, Acl acl) {
    if (acl.equals(acl(object))) {
      return this;
    }
    return new StoredAccess(
        byId,
        byName,
        acl.equals(Acl.initial(object)) ? acls.minus(object) : acls.plus(object, acl));
  }

  StoredAccess without(Securable object) {
    return with(object, Acl.initial(object));
  }

  /// Raises 40001 if another transaction has changed a role that the edit relies on.
  StoredAccess with(CatalogEdit.SetRole edit) {
    Role before = edit.before();
    Role after = edit.after();
    Role role = requireNonNull(after == null ? before : after);
    boolean fits =
        after == null
            ? !isNeeded(role.id())
            : byId.keySet().containsAll(role.groups())
                && role(role.name()).stream().allMatch(named -> named.id() == role.id());
    if (!fits || !Objects.equals(byId.get(role.id()), before)) {
      throw Draft.conflict(role.name());
    }
    PMap<String, Role> others = before == null ? byName : byName.minus(before.name());
    return after == null
        ? new StoredAccess(byId.minus(role.id()), others, acls)
        : new StoredAccess(byId.plus(role.id(), role), others.plus(role.name(), role), acls);
  }

  /// Raises 40001 if another transaction has changed the grants, or dropped a role that they name.
  StoredAccess with(CatalogEdit.SetAcl edit) {
    Securable object = edit.object();
    Acl after = edit.after();
    boolean hasRoles =
        byId.containsKey(after.owner())
            && after.grants().keySet().stream()
                .allMatch(id -> id == Role.PUBLIC || byId.containsKey(id));
    if (!acl(object).equals(edit.before()) || (!hasRoles && isDurable(object))) {
      throw Draft.conflict(
          object instanceof RelationName relation ? relation.name() : object.schema());
    }
    return with(object, after);
  }

  /// Those that build its durable part from [#EMPTY], once the objects are there.
  Stream<CatalogEdit> edits() {
    List<CatalogEdit> edits = new ArrayList<>();
    for (Role role : roles()) {
      edits.add(new CatalogEdit.SetRole(EMPTY.byId.get(role.id()), role.withGroups(Set.of())));
    }
    for (Role role : roles()) {
      edits.add(new CatalogEdit.SetRole(role.withGroups(Set.of()), role));
    }
    edits.removeIf(
        edit ->
            edit instanceof CatalogEdit.SetRole(var before, var after)
                && Objects.equals(before, after));
    acls.forEach(
        (object, acl) -> {
          if (isDurable(object)) {
            edits.add(new CatalogEdit.SetAcl(object, Acl.initial(object), acl));
          }
        });
    return edits.stream();
  }

  static boolean isDurable(Securable object) {
    return !Schemas.isTemporary(object.schema());
  }

  private boolean isNeeded(long id) {
    return roles().stream().anyMatch(role -> role.groups().contains(id))
        || acls.entrySet().stream()
            .anyMatch(each -> isDurable(each.getKey()) && each.getValue().mentions(id));
  }
}
