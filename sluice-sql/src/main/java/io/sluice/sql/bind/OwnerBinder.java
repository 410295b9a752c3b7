package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Rights;
import io.sluice.plan.catalog.Role;
import io.sluice.plan.catalog.Securable;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.sql.syntax.AccessCommand;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Gives new objects their owners, and binds `OWNER TO`, `REASSIGN OWNED` and `DROP OWNED`.
final class OwnerBinder {
  private static final int MAX_LISTED_OBJECTS = 100;

  private final Catalog catalog;
  private final RoleNames roles;
  private final Permissions permissions;

  OwnerBinder(Catalog catalog) {
    this.catalog = catalog;
    roles = new RoleNames(catalog);
    permissions = Permissions.of(catalog);
  }

  /// The edits, and those that give each relation which they create to its creator. A table's
  /// sequence goes to the table's owner.
  static List<CatalogEdit> withOwners(Catalog catalog, List<CatalogEdit> edits) {
    if (edits.isEmpty()) {
      return edits;
    }
    Map<Securable, Definition> fresh = new LinkedHashMap<>();
    for (CatalogEdit edit : edits) {
      switch (edit) {
        case CatalogEdit.Create(Definition relation) -> fresh.put(relation.fullName(), relation);
        case CatalogEdit.KeepAcl(_, Securable replaced) -> fresh.remove(replaced);
        default -> {}
      }
    }
    List<CatalogEdit> all = new ArrayList<>(edits);
    for (Definition relation : fresh.values()) {
      Permissions.of(catalog).requireOnSchema(relation.schema(), Privilege.CREATE, -1);
      RelationName table = tableOf(relation);
      all.addAll(
          giving(
              relation.fullName(),
              table == null || fresh.containsKey(table)
                  ? catalog.userId()
                  : catalog.access().acl(table).owner()));
    }
    return all;
  }

  /// For an object that has just been created.
  static List<CatalogEdit> giving(Securable object, long owner) {
    Acl initial = Acl.initial(object);
    Acl owned = Acl.ownedBy(owner);
    return owned.equals(initial)
        ? List.of()
        : List.of(new CatalogEdit.SetAcl(object, initial, owned));
  }

  /// For a relation that the session owns. A table takes its sequences along.
  List<CatalogEdit> setOwner(Definition relation, Name name) {
    Role owner = roles.get(name);
    if (catalog.access().acl(relation.fullName()).owner() == owner.id()) {
      return List.of();
    }
    RelationName table = tableOf(relation);
    if (table != null) {
      throw Errors.at(
              name.offset(),
              SqlState.FEATURE_NOT_SUPPORTED,
              "cannot change owner of sequence \"%s\"",
              relation.name())
          .detail(
              "Sequence \"%s\" is linked to table \"%s\"."
                  .formatted(relation.name(), table.name()));
    }
    if (!permissions.rights().isSuperuser()) {
      requireMember(owner, name.offset());
      new Permissions(catalog.access().rightsOf(owner.id()))
          .requireOnSchema(relation.schema(), Privilege.CREATE, name.offset());
    }
    return moving(
        Stream.concat(
                Stream.of(relation), new RelationNames(catalog).sequencesOf(relation).stream())
            .map(Secured::of)
            .toList(),
        owner);
  }

  Statement setOwner(AccessCommand.SetSchemaOwner set) {
    Role owner = roles.get(set.owner());
    new SchemaBinder(catalog).requireOwned(set.schema());
    requireMember(owner, set.owner().offset());
    permissions.requireMayCreateSchemas(set.schema().offset());
    return new Statement.Define(
        "ALTER SCHEMA", moving(List.of(Secured.schema(set.schema().text())), owner));
  }

  /// Only a superuser may, since it passes over the checks of `OWNER TO`.
  Statement reassign(AccessCommand.ReassignOwned reassign) {
    permissions.requireSuperuser("to reassign objects", reassign.newOwner().offset());
    Set<Long> owners = owners(reassign.owners(), "reassign ownership of");
    List<Secured> owned =
        Secured.all(catalog).stream().filter(each -> isOwned(each.id(), owners)).toList();
    return new Statement.Define("REASSIGN OWNED", moving(owned, roles.get(reassign.newOwner())));
  }

  /// It also revokes what has been granted to those roles.
  Statement drop(AccessCommand.DropOwned drop) {
    Set<Long> owners = owners(drop.owners(), "drop");
    List<CatalogEdit> edits = new ArrayList<>();
    Set<String> schemas = new LinkedHashSet<>();
    for (Secured object : Secured.all(catalog)) {
      if (isOwned(object.id(), owners)) {
        if (object.id() instanceof Securable.Schema(String name)) {
          schemas.add(name);
        }
      } else if (permissions.rights().owns(object.id())) {
        edits.addAll(
            object.change(
                catalog, acl -> owners.stream().reduce(acl, Acl::without, (_, last) -> last)));
      }
    }
    Set<Definition> dropped = new LinkedHashSet<>();
    for (Definition relation : catalog.relations()) {
      boolean isOwned = !relation.isTemporary() && isOwned(relation.fullName(), owners);
      if (!isOwned && schemas.contains(relation.schema()) && !drop.cascade()) {
        throw DropBinder.stillNeeded("schema \"" + relation.schema() + "\"", relation);
      }
      if ((isOwned || schemas.contains(relation.schema())) && tableOf(relation) == null) {
        dropped.add(relation);
      }
    }
    edits.addAll(new DropBinder(catalog).dropping(dropped, drop.cascade()));
    schemas.forEach(schema -> edits.add(new CatalogEdit.DropSchema(schema)));
    return new Statement.Define("DROP OWNED", edits);
  }

  /// Temporary tables do not count, or a user could prevent being dropped.
  void requireUnneeded(Role role, int offset) {
    List<String> needs = new ArrayList<>();
    for (Secured object : Secured.all(catalog)) {
      Acl acl = catalog.access().acl(object.id());
      if (acl.mentions(role.id()) && needs.size() < MAX_LISTED_OBJECTS) {
        needs.add(
            (acl.owner() == role.id() ? "owner of " : "privileges for ")
                + object.kind()
                + " "
                + object.name());
      }
    }
    if (!needs.isEmpty()) {
      throw Errors.at(
              offset,
              SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
              "role \"%s\" cannot be dropped because some objects depend on it",
              role.name())
          .detail(String.join("\n", needs))
          .hint("Use REASSIGN OWNED or DROP OWNED first.");
    }
  }

  private Set<Long> owners(List<Name> names, String verb) {
    Set<Long> ids = new HashSet<>();
    for (Name name : names) {
      Role role = roles.get(name);
      if (!permissions.rights().actsAs(role.id())) {
        throw Rights.denied("permission denied to " + verb + " objects").at(name.offset());
      }
      if (role.id() == Role.ADMINISTRATOR_ID) {
        throw Errors.at(
            name.offset(),
            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
            "cannot %s objects owned by role %s because they are required by the database system",
            verb,
            role.name());
      }
      ids.add(role.id());
    }
    return ids;
  }

  private boolean isOwned(Securable object, Set<Long> owners) {
    return owners.contains(catalog.access().acl(object).owner());
  }

  private void requireMember(Role role, int offset) {
    if (!permissions.rights().actsAs(role.id())) {
      throw Rights.denied("must be able to SET ROLE \"" + role.name() + "\"").at(offset);
    }
  }

  private List<CatalogEdit> moving(List<Secured> objects, Role owner) {
    return objects.stream()
        .flatMap(object -> object.change(catalog, acl -> acl.withOwner(owner.id())).stream())
        .toList();
  }

  /// That to which a sequence belongs.
  private static @Nullable RelationName tableOf(Definition relation) {
    return relation instanceof SequenceDefinition sequence && sequence.owner() != null
        ? sequence.owner().current()
        : null;
  }
}
