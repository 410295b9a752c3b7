package io.sluice.engine.directory;

import io.sluice.engine.catalog.Delta;
import io.sluice.plan.catalog.Acl;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.Securable;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.storage.Deletion;
import io.sluice.storage.ManifestEdit;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.SegmentInfo;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// How the records of a manifest are stored: field by field, in the order written here.
final class EntryFormat {
  private static final int HEADER = 0;
  private static final int COMMITTED = 1;
  private static final int POSITIONS = 2;

  private static final int CREATE_SCHEMA = 0;
  private static final int DROP_SCHEMA = 1;
  private static final int CREATE = 2;
  private static final int DROP = 3;
  private static final int REDEFINE = 4;
  private static final int SET_ROLE = 5;
  private static final int SET_ACL = 6;
  private static final int KEEP_ACL = 7;
  private static final int IDENTIFY = 8;

  private static final List<Part.Kind> PARTS =
      List.of(Part.Kind.WHOLE, Part.Kind.INDEX, Part.Kind.CONSTRAINT, Part.Kind.DEFAULT);

  private static final int IN_FILE = 0;
  private static final int IMAGE = 1;

  private EntryFormat() {}

  static byte[] encode(Entry entry) {
    Encoder out = new Encoder();
    switch (entry) {
      case Entry.Header(int nodeCount, long placement, long lastSegmentId) ->
          out.number(HEADER).number(nodeCount).number(placement).number(lastSegmentId);
      case Entry.Committed(Delta delta) ->
          out.number(COMMITTED)
              .number(delta.lastId())
              .list(delta.edits(), EntryFormat::writeEdit)
              .list(delta.rows(), EntryFormat::writeRows);
      case Entry.Positions(var byCounter) ->
          out.number(POSITIONS)
              .list(
                  byCounter.entrySet(),
                  (_, each) ->
                      out.number(each.getKey())
                          .number(each.getValue().value())
                          .flag(each.getValue().isCalled()));
    }
    return out.toBytes();
  }

  static Entry decode(byte[] record) {
    Decoder in = new Decoder(record);
    return switch (in.integer()) {
      case HEADER -> new Entry.Header(in.integer(), in.number(), in.number());
      case COMMITTED ->
          new Entry.Committed(
              new Delta(
                  in.number(), in.list(EntryFormat::readEdit), in.list(EntryFormat::readRows)));
      case POSITIONS ->
          new Entry.Positions(
              in
                  .list(
                      _ ->
                          Map.entry(
                              in.number(), new SequenceDefinition.Position(in.number(), in.flag())))
                  .stream()
                  .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
      default -> throw Decoder.unknown("record");
    };
  }

  private static void writeEdit(Encoder out, CatalogEdit edit) {
    switch (edit) {
      case CatalogEdit.CreateSchema(String name) -> out.number(CREATE_SCHEMA).text(name);
      case CatalogEdit.DropSchema(String name) -> out.number(DROP_SCHEMA).text(name);
      case CatalogEdit.Create(Definition relation) ->
          DefinitionFormat.write(out.number(CREATE), relation);
      case CatalogEdit.Drop(Definition relation) ->
          DefinitionFormat.write(out.number(DROP), relation);
      case CatalogEdit.Redefine(Definition before, Definition after) -> {
        DefinitionFormat.write(out.number(REDEFINE), before);
        DefinitionFormat.write(out, after);
      }
      case CatalogEdit.Identify(var name, var oids) -> {
        DefinitionFormat.writeName(out.number(IDENTIFY), name);
        out.list(
            oids.entrySet(),
            (_, each) ->
                out.oneOf(PARTS, each.getKey().kind())
                    .text(each.getKey().name())
                    .number(each.getValue()));
      }
      case CatalogEdit.SetRole(var before, var after) ->
          out.number(SET_ROLE)
              .optional(before, AccessFormat::writeRole)
              .optional(after, AccessFormat::writeRole);
      case CatalogEdit.SetAcl(Securable object, Acl before, Acl after) -> {
        AccessFormat.writeObject(out.number(SET_ACL), object);
        AccessFormat.writeAcl(out, before);
        AccessFormat.writeAcl(out, after);
      }
      case CatalogEdit.KeepAcl(Securable from, Securable to) -> {
        AccessFormat.writeObject(out.number(KEEP_ACL), from);
        AccessFormat.writeObject(out, to);
      }
    }
  }

  private static CatalogEdit readEdit(Decoder in) {
    return switch (in.integer()) {
      case CREATE_SCHEMA -> new CatalogEdit.CreateSchema(in.text());
      case DROP_SCHEMA -> new CatalogEdit.DropSchema(in.text());
      case CREATE -> new CatalogEdit.Create(DefinitionFormat.read(in));
      case DROP -> new CatalogEdit.Drop(DefinitionFormat.read(in));
      case REDEFINE ->
          new CatalogEdit.Redefine(DefinitionFormat.read(in), DefinitionFormat.read(in));
      case IDENTIFY ->
          new CatalogEdit.Identify(
              DefinitionFormat.readName(in),
              in.list(_ -> Map.entry(new Part(in.oneOf(PARTS), in.text()), in.number())).stream()
                  .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)));
      case SET_ROLE ->
          new CatalogEdit.SetRole(
              in.optional(AccessFormat::readRole), in.optional(AccessFormat::readRole));
      case SET_ACL ->
          new CatalogEdit.SetAcl(
              AccessFormat.readObject(in), AccessFormat.readAcl(in), AccessFormat.readAcl(in));
      case KEEP_ACL ->
          new CatalogEdit.KeepAcl(AccessFormat.readObject(in), AccessFormat.readObject(in));
      default -> throw Decoder.unknown("edit");
    };
  }

  private static void writeRows(Encoder out, Delta.Rows rows) {
    out.number(rows.tableId());
    out.list(rows.edit().deleted(), (_, each) -> out.number(each.segmentId()).bits(each.rows()));
    out.list(rows.edit().put(), EntryFormat::writePlaced);
  }

  private static Delta.Rows readRows(Decoder in) {
    return new Delta.Rows(
        in.number(),
        new ManifestEdit(
            in.list(_ -> new Deletion(in.number(), in.bits())), in.list(EntryFormat::readPlaced)));
  }

  private static void writePlaced(Encoder out, PlacedSegment placed) {
    writeSegment(out, placed.info());
    out.list(
        placed.extents(),
        (_, each) -> out.number(each.position()).number(each.firstRow()).number(each.rowCount()));
    out.bits(placed.deleted());
  }

  private static PlacedSegment readPlaced(Decoder in) {
    return new PlacedSegment(
        readSegment(in),
        in.list(_ -> new PlacedSegment.Extent(in.number(), in.integer(), in.integer())),
        in.bits());
  }

  /// The last hash is inverted, so that the whole range takes two bytes.
  private static void writeSegment(Encoder out, SegmentInfo segment) {
    out.number(segment.shard())
        .number(segment.id())
        .number(segment.firstHash())
        .number(~segment.lastHash());
    out.number(segment.rowCount()).number(segment.bytes());
    switch (segment.home()) {
      case SegmentInfo.InFile(int checksum) ->
          out.number(IN_FILE).number(Integer.toUnsignedLong(checksum));
      case SegmentInfo.Image(byte[] bytes) -> out.number(IMAGE).bytes(ByteBuffer.wrap(bytes));
      case SegmentInfo.InProcess() ->
          throw new IllegalArgumentException("segment " + segment.id() + " is not durable");
    }
  }

  private static SegmentInfo readSegment(Decoder in) {
    return new SegmentInfo(
        in.integer(),
        in.number(),
        in.number(),
        ~in.number(),
        in.integer(),
        in.number(),
        List.of(),
        switch (in.integer()) {
          case IN_FILE -> new SegmentInfo.InFile((int) in.number());
          case IMAGE -> new SegmentInfo.Image(in.bytes());
          default -> throw Decoder.unknown("segment");
        });
  }
}
