package io.sluice.sql.bind;

import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.Securable;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// A schema or a relation, as the statements about owners and grants see it.
///
/// @param kind for messages
/// @param privileges those that its kind has
record Secured(Securable id, String kind, String name, Set<Privilege> privileges) {
  static Secured of(Definition relation) {
    return new Secured(
        relation.fullName(), relation.kind(), relation.name(), Privilege.of(relation));
  }

  static Secured schema(String name) {
    return new Secured(new Securable.Schema(name), "schema", name, Privilege.OF_SCHEMAS);
  }

  /// All that are not temporary.
  static List<Secured> all(Catalog catalog) {
    return Stream.concat(
            catalog.schemas().stream().sorted().map(Secured::schema),
            catalog.relations().stream()
                .filter(relation -> !relation.isTemporary())
                .map(Secured::of))
        .toList();
  }

  /// The edit that changes its owner or its grants, unless they stay as they are.
  List<CatalogEdit> change(Catalog catalog, UnaryOperator<Acl> change) {
    Acl before = catalog.access().acl(id);
    Acl after = change.apply(before);
    return after.equals(before) ? List.of() : List.of(new CatalogEdit.SetAcl(id, before, after));
  }
}
