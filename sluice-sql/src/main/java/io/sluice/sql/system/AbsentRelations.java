package io.sluice.sql.system;

import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import java.util.List;
import java.util.stream.Stream;

/// The relations of `pg_catalog` on what Sluice does not have. Clients join them, and find no rows.
final class AbsentRelations {
  /// Each has its oid, its name, and its columns as [SystemRelation#of] takes them.
  private static final String ALL =
      """
      2609 pg_description objoid:oid classoid:oid objsubid:int4 description;
      2396 pg_shdescription objoid:oid classoid:oid description;
      2611 pg_inherits inhrelid:oid inhparent:oid inhseqno:int4 inhdetachpending:bool;
      3350 pg_partitioned_table partrelid:oid partstrat:char partnatts:int2 partdefid:oid
        partattrs:int2vector partclass:oidvector partcollation:oidvector partexprs;
      2618 pg_rewrite oid:oid rulename:name ev_class:oid ev_type:char ev_enabled:char
        is_instead:bool ev_qual ev_action;
      2620 pg_trigger oid:oid tgrelid:oid tgparentid:oid tgname:name tgfoid:oid tgtype:int2
        tgenabled:char tgisinternal:bool tgconstrrelid:oid tgconstrindid:oid tgconstraint:oid
        tgdeferrable:bool tginitdeferred:bool tgnargs:int2 tgattr:int2vector tgargs:bytea tgqual
        tgoldtable:name tgnewtable:name;
      3256 pg_policy oid:oid polname:name polrelid:oid polcmd:char polpermissive:bool
        polroles:_oid polqual polwithcheck;
      3381 pg_statistic_ext oid:oid stxrelid:oid stxname:name stxnamespace:oid stxowner:oid
        stxkeys:int2vector stxstattarget:int2 stxkind:_char stxexprs;
      6104 pg_publication oid:oid pubname:name pubowner:oid puballtables:bool pubinsert:bool
        pubupdate:bool pubdelete:bool pubtruncate:bool pubviaroot:bool pubgencols:char;
      6106 pg_publication_rel oid:oid prpubid:oid prrelid:oid prqual prattrs:int2vector;
      6237 pg_publication_namespace oid:oid pnpubid:oid pnnspid:oid;
      3501 pg_enum oid:oid enumtypid:oid enumsortorder:float4 enumlabel:name;
      3541 pg_range rngtypid:oid rngsubtype:oid rngmultitypid:oid rngcollation:oid rngsubopc:oid
        rngcanonical:regproc rngsubdiff:regproc;
      3079 pg_extension oid:oid extname:name extowner:oid extnamespace:oid extrelocatable:bool
        extversion extconfig:_oid extcondition:_text;
      3118 pg_foreign_table ftrelid:oid ftserver:oid ftoptions:_text;
      12038 pg_matviews schemaname:name matviewname:name matviewowner:name tablespace:name
        hasindexes:bool ispopulated:bool definition
      """;

  private AbsentRelations() {}

  static Stream<SystemRelation> all() {
    return Stream.of(ALL.split(";", -1))
        .map(each -> each.strip().split(" ", 3))
        .map(
            words ->
                SystemRelation.of(
                    Long.parseLong(words[0]),
                    new RelationName(Schemas.SYSTEM, words[1]),
                    words[2],
                    _ -> List.of()));
  }
}
