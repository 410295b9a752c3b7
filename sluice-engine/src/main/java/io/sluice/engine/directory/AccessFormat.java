package io.sluice.engine.directory;

import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Role;
import io.sluice.plan.catalog.Securable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/// How roles, owners and grants are stored: field by field, in the order written here.
final class AccessFormat {
  /// A privilege is stored as its place in this list, which may only grow at its end.
  private static final List<Privilege> PRIVILEGES =
      List.of(
          Privilege.INSERT,
          Privilege.SELECT,
          Privilege.UPDATE,
          Privilege.DELETE,
          Privilege.TRUNCATE,
          Privilege.USAGE,
          Privilege.CREATE);

  private AccessFormat() {}

  static void writeRole(Encoder out, Role role) {
    out.number(role.id()).text(role.name()).flag(role.isSuperuser()).flag(role.canLogIn());
    out.optional(role.verifier(), Encoder::text)
        .list(new TreeSet<>(role.groups()), Encoder::number);
  }

  static Role readRole(Decoder in) {
    return new Role(
        in.number(),
        in.text(),
        in.flag(),
        in.flag(),
        in.optional(Decoder::text),
        Set.copyOf(in.list(Decoder::number)));
  }

  static void writeObject(Encoder out, Securable object) {
    switch (object) {
      case Securable.Schema(String name) -> out.flag(false).text(name);
      case RelationName name -> DefinitionFormat.writeName(out.flag(true), name);
    }
  }

  static Securable readObject(Decoder in) {
    return in.flag() ? DefinitionFormat.readName(in) : new Securable.Schema(in.text());
  }

  static void writeAcl(Encoder out, Acl acl) {
    out.number(acl.owner());
    out.list(
        new TreeSet<>(acl.grants().keySet()),
        (_, role) ->
            out.number(role)
                .list(
                    new TreeSet<>(acl.grantedTo(role)), (_, each) -> out.oneOf(PRIVILEGES, each)));
  }

  static Acl readAcl(Decoder in) {
    return new Acl(
        in.number(),
        in
            .list(_ -> Map.entry(in.number(), Set.copyOf(in.list(_ -> in.oneOf(PRIVILEGES)))))
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }
}
