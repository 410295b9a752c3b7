package io.sluice.engine.catalog;

import io.sluice.engine.node.RunningQuery;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.RelationName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// What one statement did.
public record Change(List<CatalogEdit> edits, List<RunningQuery.Write> writes) {
  public Change {
    edits = List.copyOf(edits);
    writes = List.copyOf(writes);
  }

  /// The relations that its edits change, or on whose definitions they rely.
  Set<RelationName> names() {
    Set<RelationName> names = new HashSet<>(sources());
    names.addAll(altered());
    created().forEach(relation -> names.add(relation.fullName()));

    return names;
  }

  /// The relations that it drops or redefines.
  List<RelationName> altered() {
    List<RelationName> names = new ArrayList<>();
    for (CatalogEdit edit : edits) {
      switch (edit) {
        case CatalogEdit.Drop(Definition relation) -> names.add(relation.fullName());
        case CatalogEdit.Redefine(Definition before, _) -> names.add(before.fullName());
        default -> {}
      }
    }
    return names;
  }

  /// What its new views, functions and defaults depend on, and the relations whose grants it sets.
  List<RelationName> sources() {
    List<RelationName> names = new ArrayList<>();
    created().forEach(each -> each.sources().forEach(source -> names.add(source.current())));
    for (CatalogEdit edit : edits) {
      if (edit instanceof CatalogEdit.SetAcl(RelationName relation, _, _)) {
        names.add(relation);
      }
    }
    return names;
  }

  List<Definition> created() {
    List<Definition> created = new ArrayList<>();
    for (CatalogEdit edit : edits) {
      switch (edit) {
        case CatalogEdit.Create(Definition relation) -> created.add(relation);
        case CatalogEdit.Redefine(_, Definition after) -> created.add(after);
        default -> {}
      }
    }
    return created;
  }
}
