package io.sluice.engine.catalog;

import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.RelationName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/// Gives oids to what one statement makes, and carries them over to what it renames or replaces.
/// The outcome is logged, so a commit's replay and a restart arrive at the same oids.
final class Numbering {
  /// What had these oids, in this order.
  private record Former(List<Part> parts, Map<Part, Long> oids) {
    static final Former NONE = new Former(List.of(), Map.of());
  }

  private final Oids before;
  private final LongSupplier newId;
  private final Map<RelationName, Map<Part, Long>> changed = new LinkedHashMap<>();
  private final Map<RelationName, Former> dropped = new HashMap<>();

  private Numbering(Oids before, LongSupplier newId) {
    this.before = before;
    this.newId = newId;
  }

  /// The change, with the edits that its oids need.
  static Change numbered(Change change, Oids before, LongSupplier newId) {
    if (change.edits().isEmpty()) {
      return change;
    }
    Numbering numbering = new Numbering(before, newId);
    // A statement that drops a schema and makes another renames it.
    Former schema = Former.NONE;
    for (CatalogEdit edit : change.edits()) {
      if (edit instanceof CatalogEdit.DropSchema(String name)) {
        schema = numbering.take(Part.ofSchema(name), List.of(Part.WHOLE));
      }
    }
    for (CatalogEdit edit : change.edits()) {
      numbering.follow(edit, schema);
    }
    List<CatalogEdit> edits = new ArrayList<>(change.edits());
    numbering.changed.forEach(
        (name, oids) -> {
          if (!oids.equals(before.of(name))) {
            edits.add(new CatalogEdit.Identify(name, oids));
          }
        });
    return new Change(edits, change.writes());
  }

  private void follow(CatalogEdit edit, Former schema) {
    switch (edit) {
      case CatalogEdit.CreateSchema(String name) ->
          give(Part.ofSchema(name), List.of(Part.WHOLE), schema);
      case CatalogEdit.Drop(Definition relation) ->
          dropped.put(relation.fullName(), take(relation.fullName(), Part.of(relation)));
      case CatalogEdit.Create(Definition relation) ->
          give(
              relation.fullName(),
              Part.of(relation),
              dropped.getOrDefault(relation.fullName(), Former.NONE));
      case CatalogEdit.Redefine(Definition old, Definition now) ->
          give(now.fullName(), Part.of(now), take(old.fullName(), Part.of(old)));
      default -> {}
    }
  }

  private Former take(RelationName name, List<Part> parts) {
    Map<Part, Long> oids = changed.put(name, Map.of());
    return new Former(parts, oids == null ? before.of(name) : oids);
  }

  private void give(RelationName name, List<Part> parts, Former former) {
    Map<Part, Long> oids = new HashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      Long kept = former.oids().get(part);
      // A part that has been renamed stands where one of its kind has gone.
      if (kept == null && parts.size() == former.parts().size()) {
        Part old = former.parts().get(i);
        kept = old.kind() == part.kind() && !parts.contains(old) ? former.oids().get(old) : null;
      }
      oids.put(
          part,
          kept == null
              ? Part.FIRST_OID + newId.getAsLong() % (Part.FIRST_DERIVED_OID - Part.FIRST_OID)
              : kept);
    }
    changed.put(name, Map.copyOf(oids));
  }
}
