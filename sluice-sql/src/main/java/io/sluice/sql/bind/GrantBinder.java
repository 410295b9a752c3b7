package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.Rights;
import io.sluice.sql.syntax.AccessCommand;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds one `GRANT` or `REVOKE` of privileges.
final class GrantBinder {
  private static final Set<String> OTHER_PRIVILEGES = Set.of("maintain", "references", "trigger");
  private static final Set<String> OF_OTHER_OBJECTS =
      Set.of("connect", "execute", "temp", "temporary");

  private final Catalog catalog;
  private final RelationNames names;
  private final AccessCommand.Grant grant;

  GrantBinder(Catalog catalog, AccessCommand.Grant grant) {
    this.catalog = catalog;
    this.grant = grant;
    names = new RelationNames(catalog);
  }

  Statement bind() {
    Map<Secured, Integer> offsets = new LinkedHashMap<>();
    for (List<Name> name : grant.objects()) {
      objects(name).forEach(object -> offsets.putIfAbsent(object, name.getFirst().offset()));
    }
    List<Long> grantees = grant.grantees().stream().map(new RoleNames(catalog)::grantee).toList();
    List<Privilege> listed = grant.privileges().stream().map(this::privilege).toList();
    List<CatalogEdit> edits = new ArrayList<>();
    offsets.forEach(
        (object, offset) -> {
          Set<Privilege> privileges =
              listed.isEmpty() ? object.privileges() : fitting(listed, object, offset);
          if (mayChange(object, offset)) {
            edits.addAll(object.change(catalog, acl -> changed(acl, grantees, privileges)));
          }
        });
    return new Statement.Define(grant.grants() ? "GRANT" : "REVOKE", edits);
  }

  private Acl changed(Acl acl, List<Long> grantees, Set<Privilege> privileges) {
    for (long grantee : grantees) {
      acl = grant.grants() ? acl.granting(grantee, privileges) : acl.revoking(grantee, privileges);
    }
    return acl;
  }

  private List<Secured> objects(List<Name> name) {
    int offset = name.getFirst().offset();
    if (!grant.target().namesSchemas()) {
      Definition relation = names.findToChange(name, "relation", false).orElseThrow();
      if (grant.target() == AccessCommand.Target.SEQUENCE) {
        RelationNames.requireKind(relation, "sequence", offset);
      }
      return List.of(Secured.of(relation));
    }
    String schema = name.getFirst().text();
    if (!catalog.schemas().contains(schema)) {
      throw RelationNames.missingSchema(schema, offset);
    }
    RelationNames.requireChangeable(schema, offset);
    if (grant.target() == AccessCommand.Target.SCHEMA) {
      return List.of(Secured.schema(schema));
    }
    Permissions.of(catalog).requireOnSchema(schema, Privilege.USAGE, offset);
    Set<Privilege> ofKind =
        grant.target() == AccessCommand.Target.ALL_TABLES
            ? Privilege.OF_TABLES
            : Privilege.OF_SEQUENCES;
    return catalog.relations().stream()
        .filter(each -> each.schema().equals(schema) && Privilege.of(each).equals(ofKind))
        .map(Secured::of)
        .toList();
  }

  private Privilege privilege(Name name) {
    String text = name.text().toUpperCase(Locale.ROOT);
    if (OTHER_PRIVILEGES.contains(name.text())) {
      throw Errors.unsupported(name.offset(), "the privilege " + text);
    }
    Privilege privilege =
        Stream.of(Privilege.values())
            .filter(each -> each.name().equals(text))
            .findFirst()
            .orElse(null);
    if (privilege == null && !OF_OTHER_OBJECTS.contains(name.text())) {
      throw Errors.at(
          name.offset(), SqlState.SYNTAX_ERROR, "unrecognized privilege type \"%s\"", name.text());
    }
    return switch (grant.target()) {
      case SCHEMA -> among(Privilege.OF_SCHEMAS, privilege, name, "schema");
      case SEQUENCE, ALL_SEQUENCES -> among(Privilege.OF_SEQUENCES, privilege, name, "sequence");
      // TABLE may name a sequence too.
      case TABLE, ALL_TABLES ->
          among(EnumSet.complementOf(EnumSet.of(Privilege.CREATE)), privilege, name, "relation");
    };
  }

  private static Privilege among(
      Set<Privilege> valid, @Nullable Privilege privilege, Name name, String kind) {
    if (privilege == null || !valid.contains(privilege)) {
      throw invalid(name.text(), kind, name.offset());
    }
    return privilege;
  }

  private Set<Privilege> fitting(List<Privilege> listed, Secured object, int offset) {
    if (!object.privileges().containsAll(listed)) {
      if (object.privileges().equals(Privilege.OF_TABLES)) {
        throw invalid(Privilege.USAGE.name(), "table", offset);
      }
      catalog.warn(
          "sequence \"%s\" only supports USAGE, SELECT, and UPDATE privileges"
              .formatted(object.name()));
    }
    return listed.stream().filter(object.privileges()::contains).collect(Collectors.toSet());
  }

  /// As the standard asks, one who has some privilege on the object is only warned.
  private boolean mayChange(Secured object, int offset) {
    Rights rights = catalog.rights();
    if (!rights.sees(object.id())) {
      throw Permissions.denied(
          object.kind().equals("view") ? "table" : object.kind(), object.name(), offset);
    }
    if (!rights.owns(object.id())) {
      catalog.warn(
          "no privileges %s for \"%s\""
              .formatted(grant.grants() ? "were granted" : "could be revoked", object.name()));
    }
    return rights.owns(object.id());
  }

  private static SluiceException invalid(String privilege, String kind, int offset) {
    return Errors.at(
        offset,
        SqlState.INVALID_GRANT_OPERATION,
        "invalid privilege type %s for %s",
        privilege.toUpperCase(Locale.ROOT),
        kind);
  }
}
