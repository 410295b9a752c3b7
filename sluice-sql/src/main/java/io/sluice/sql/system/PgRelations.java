package io.sluice.sql.system;

import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.Securable;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.SettingState;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/// Declares the relations of `pg_catalog`, with the oids and columns that PostgreSQL 18 gives them.
final class PgRelations {
  static final long DATABASE = 5;
  private static final long PG_CLASS = 1259;

  static final Map<String, SystemRelation> RELATIONS = new LinkedHashMap<>();

  /// Those that are called in `FROM`.
  static final Map<String, SystemRelation> FUNCTIONS = new HashMap<>();

  static {
    declareRelations();
    declareViews();
    declareRoutines();
    declareDatabase();
    ActivityViews.relations().forEach(each -> RELATIONS.put(each.definition().name(), each));
    AbsentRelations.all().forEach(each -> RELATIONS.put(each.definition().name(), each));
    declareFunction(
        "pg_get_keywords",
        "word",
        _ -> Quoting.keyWords().stream().map(word -> SystemRow.of(Map.of("word", word))).toList());
    declareFunction("pg_available_extensions", "name:name default_version comment", _ -> List.of());
  }

  private PgRelations() {}

  private static void declareRelations() {
    declare(
        2615,
        "pg_namespace",
        "oid:oid nspname:name nspowner:oid nspacl:_text",
        PgRelations::schemas);
    declare(
        PG_CLASS,
        "pg_class",
        """
        oid:oid relname:name relnamespace:oid reltype:oid=0 reloftype:oid=0 relowner:oid relam:oid
        relfilenode:oid=0 reltablespace:oid=0 relpages:int4 reltuples:float4 relallvisible:int4=0
        relallfrozen:int4=0 reltoastrelid:oid=0 relhasindex:bool relisshared:bool=f
        relpersistence:char relkind:char relnatts:int2 relchecks:int2 relhasrules:bool=f
        relhastriggers:bool=f relhassubclass:bool=f relrowsecurity:bool=f relforcerowsecurity:bool=f
        relispopulated:bool=t relreplident:char relispartition:bool=f relrewrite:oid=0
        relfrozenxid:oid=0 relminmxid:oid=0 relacl:_text reloptions:_text relpartbound
        """,
        system -> system.inventory().relations);
    declare(
        1249,
        "pg_attribute",
        """
        attrelid:oid attname:name atttypid:oid attlen:int2 attnum:int2 atttypmod:int4 attndims:int2
        attbyval:bool attalign:char attstorage:char attcompression:char= attnotnull:bool
        atthasdef:bool atthasmissing:bool=f attidentity:char attgenerated:char= attisdropped:bool=f
        attislocal:bool=t attinhcount:int2=0 attcollation:oid attstattarget:int2 attacl:_text
        attoptions:_text attfdwoptions:_text attmissingval:_text
        """,
        system -> system.inventory().attributes());
    declare(
        2604,
        "pg_attrdef",
        "oid:oid adrelid:oid adnum:int2 adbin",
        system -> system.inventory().defaults);
    declare(
        2610,
        "pg_index",
        """
        indexrelid:oid indrelid:oid indnatts:int2 indnkeyatts:int2 indisunique:bool
        indnullsnotdistinct:bool indisprimary:bool indisexclusion:bool=f indimmediate:bool=t
        indisclustered:bool=f indisvalid:bool=t indcheckxmin:bool=f indisready:bool=t
        indislive:bool=t indisreplident:bool=f indkey:int2vector indcollation:oidvector
        indclass:oidvector indoption:int2vector indexprs indpred
        """,
        system ->
            system.inventory().relations.stream().filter(each -> each.index() != null).toList());
    declare(
        2606,
        "pg_constraint",
        """
        oid:oid conname:name connamespace:oid contype:char condeferrable:bool=f condeferred:bool=f
        conenforced:bool=t convalidated:bool=t conrelid:oid contypid:oid=0 conindid:oid
        conparentid:oid=0 confrelid:oid=0 confupdtype:char confdeltype:char confmatchtype:char
        conislocal:bool=t coninhcount:int2=0 connoinherit:bool conperiod:bool=f conkey:_int2
        confkey:_int2 conpfeqop:_oid conppeqop:_oid conffeqop:_oid confdelsetcols:_int2
        conexclop:_oid conbin
        """,
        system -> system.inventory().constraints);
    declare(
        2224,
        "pg_sequence",
        """
        seqrelid:oid seqtypid:oid seqstart:int8 seqincrement:int8 seqmax:int8 seqmin:int8
        seqcache:int8 seqcycle:bool
        """,
        ofKind(SequenceDefinition.class));
    declare(
        2608,
        "pg_depend",
        "classid:oid objid:oid objsubid:int4=0 refclassid:oid refobjid:oid refobjsubid:int4 deptype:char",
        PgRelations::ownedSequences);
  }

  private static void declareViews() {
    declare(
        12_033,
        "pg_tables",
        """
        schemaname:name tablename:name tableowner:name tablespace:name hasindexes:bool
        hasrules:bool=f hastriggers:bool=f rowsecurity:bool=f
        """,
        ofKind(TableDefinition.class));
    declare(
        12_028,
        "pg_views",
        "schemaname:name viewname:name viewowner:name definition",
        ofKind(ViewDefinition.class));
    declare(
        12_048,
        "pg_sequences",
        """
        schemaname:name sequencename:name sequenceowner:name data_type:regtype start_value:int8
        min_value:int8 max_value:int8 increment_by:int8 cycle:bool cache_size:int8 last_value:int8
        """,
        ofKind(SequenceDefinition.class));
    declare(
        12_043,
        "pg_indexes",
        "schemaname:name tablename:name indexname:name tablespace:name indexdef",
        system -> ConstraintRows.indexes(system).map(SystemRow::of).toList());
    declare(
        12_500,
        "sluice_index_columns",
        "schemaname tablename indexname is_unique ordinal_position:int4 column_name is_descending",
        system -> ConstraintRows.indexColumns(system).map(SystemRow::of).toList());
  }

  private static void declareRoutines() {
    declare(
        1247,
        "pg_type",
        """
        oid:oid typname:name typnamespace:oid=11 typowner:oid=10 typlen:int2 typbyval:bool
        typtype:char typcategory:char typispreferred:bool typisdefined:bool=t typdelim:char=,
        typrelid:oid=0 typsubscript:regproc=0 typelem:oid typarray:oid typinput:regproc
        typoutput:regproc=0 typreceive:regproc=0 typsend:regproc=0 typmodin:regproc=0
        typmodout:regproc=0 typanalyze:regproc=0 typalign:char typstorage:char typnotnull:bool=f
        typbasetype:oid=0 typtypmod:int4=-1 typndims:int4=0 typcollation:oid typdefaultbin
        typdefault typacl:_text
        """,
        _ -> List.copyOf(TypeRow.ALL.values()));
    declare(
        1255,
        "pg_proc",
        """
        oid:oid proname:name pronamespace:oid proowner:oid prolang:oid procost:float4=100
        prorows:float4 provariadic:oid prosupport:regproc=0 prokind:char prosecdef:bool=f
        proleakproof:bool=f proisstrict:bool proretset:bool provolatile:char proparallel:char
        pronargs:int2 pronargdefaults:int2 prorettype:oid proargtypes:oidvector proallargtypes:_oid
        proargmodes:_char proargnames:_text proargdefaults protrftypes:_oid prosrc probin
        prosqlbody proconfig:_text proacl:_text
        """,
        system -> system.routines().all());
    declare(
        2612,
        "pg_language",
        """
        oid:oid lanname:name lanowner:oid=10 lanispl:bool=f lanpltrusted:bool lanplcallfoid:oid=0
        laninline:oid=0 lanvalidator:oid=0 lanacl:_text
        """,
        fixed(
            "oid lanname lanpltrusted",
            ProcRow.INTERNAL,
            "internal",
            false,
            ProcRow.JAVA,
            "java",
            false,
            ProcRow.SQL,
            "sql",
            true));
  }

  private static void declareDatabase() {
    declare(
        1262,
        "pg_database",
        """
        oid:oid datname:name datdba:oid=10 encoding:int4=6 datlocprovider:char=b
        datistemplate:bool=f datallowconn:bool=t dathasloginevt:bool=f datconnlimit:int4=-1
        datfrozenxid:oid=0 datminmxid:oid=0 dattablespace:oid=1663 datcollate:text=C
        datctype:text=C datlocale:text=C.UTF-8 daticurules datcollversion datacl:_text
        """,
        system ->
            List.of(SystemRow.of(Map.of("oid", DATABASE, "datname", system.catalog().database()))));
    declare(
        1213,
        "pg_tablespace",
        "oid:oid spcname:name spcowner:oid=10 spcacl:_text spcoptions:_text",
        fixed("oid spcname", 1663, "pg_default"));
    declare(
        2601,
        "pg_am",
        "oid:oid amname:name amhandler:regproc=0 amtype:char",
        fixed(
            "oid amname amtype", ClassRow.COLUMNAR, "columnar", "t", ClassRow.BTREE, "btree", "i"));
    declare(
        3456,
        "pg_collation",
        """
        oid:oid collname:name collnamespace:oid=11 collowner:oid=10 collprovider:char=b
        collisdeterministic:bool=t collencoding:int4=-1 collcollate collctype colllocale
        collicurules collversion
        """,
        fixed(
            "oid collname",
            TypeRow.DEFAULT_COLLATION,
            "default",
            811,
            "pg_c_utf8",
            TypeRow.C_COLLATION,
            "C",
            951,
            "POSIX",
            962,
            "ucs_basic"));
    declare(
        12_000,
        "pg_roles",
        """
        rolname:name rolsuper:bool rolinherit:bool=t rolcreaterole:bool rolcreatedb:bool=f
        rolcanlogin:bool rolreplication:bool=f rolconnlimit:int4=-1 rolpassword:text=********
        rolvaliduntil:timestamptz rolbypassrls:bool=f rolconfig:_text oid:oid
        """,
        system -> RoleRows.roles(system, false));
    declare(
        12_014,
        "pg_user",
        """
        usename:name usesysid:oid usecreatedb:bool=f usesuper:bool userepl:bool=f
        usebypassrls:bool=f passwd:text=******** valuntil:timestamptz useconfig:_text
        """,
        system -> RoleRows.roles(system, true));
    declare(
        1261,
        "pg_auth_members",
        """
        oid:oid roleid:oid member:oid grantor:oid=10 admin_option:bool=f inherit_option:bool=t
        set_option:bool=f
        """,
        RoleRows::memberships);
    declare(
        12_104,
        "pg_settings",
        """
        name setting unit category short_desc extra_desc context:text=user vartype source min_val
        max_val enumvals:_text boot_val reset_val sourcefile sourceline:int4 pending_restart:bool=f
        """,
        system -> system.catalog().settings().stream().map(PgRelations::setting).toList());
  }

  private static List<SystemRow> schemas(SystemCatalog system) {
    return system.inventory().schemas.entrySet().stream()
        .<SystemRow>map(
            schema ->
                (column, _) ->
                    switch (column) {
                      case "oid" -> schema.getValue();
                      case "nspname" -> schema.getKey();
                      case "nspowner" ->
                          RoleRows.ownerOf(system.catalog(), new Securable.Schema(schema.getKey()));
                      default ->
                          RoleRows.grants(
                              system.catalog(),
                              new Securable.Schema(schema.getKey()),
                              Privilege.OF_SCHEMAS);
                    })
        .toList();
  }

  private static List<SystemRow> ownedSequences(SystemCatalog system) {
    List<SystemRow> rows = new ArrayList<>();
    for (ClassRow row : system.inventory().relations(SequenceDefinition.class).toList()) {
      SequenceDefinition sequence = (SequenceDefinition) row.definition();
      for (ViewDefinition.Source owner : sequence.sources()) {
        system
            .inventory()
            .relation(owner.current())
            .ifPresent(
                table ->
                    rows.add(
                        SystemRow.of(
                            Map.of(
                                "classid",
                                PG_CLASS,
                                "objid",
                                row.oid(),
                                "refclassid",
                                PG_CLASS,
                                "refobjid",
                                table.oid(),
                                "refobjsubid",
                                table
                                        .definition()
                                        .columnNames()
                                        .indexOf(sequence.ownerColumn().orElseThrow())
                                    + 1,
                                "deptype",
                                sequence.isIdentity(system.catalog()) ? "i" : "a"))));
      }
    }
    return rows;
  }

  private static SystemRow setting(SettingState setting) {
    boolean isCount =
        setting.type() == Long.class && setting.value().chars().allMatch(Character::isDigit);
    return SystemRow.of(
        Map.of(
            "name",
            setting.name(),
            "setting",
            setting.value(),
            "boot_val",
            setting.initial(),
            "reset_val",
            setting.reset(),
            "vartype",
            setting.type() == Boolean.class ? "bool" : isCount ? "integer" : "string",
            "source",
            !setting.value().equals(setting.reset())
                ? "session"
                : setting.value().equals(setting.initial()) ? "default" : "client"));
  }

  private static Function<SystemCatalog, List<? extends SystemRow>> ofKind(
      Class<? extends Definition> kind) {
    return system -> system.inventory().relations(kind).toList();
  }

  /// @param values those of the columns, row after row
  private static Function<SystemCatalog, List<? extends SystemRow>> fixed(
      String columns, Object... values) {
    List<String> names = List.of(columns.split(" ", -1));
    List<SystemRow> rows =
        Stream.of(values)
            .gather(Gatherers.windowFixed(names.size()))
            .<SystemRow>map(
                row ->
                    (column, _) -> names.contains(column) ? row.get(names.indexOf(column)) : null)
            .toList();
    return _ -> rows;
  }

  private static void declare(
      long oid,
      String name,
      String columns,
      Function<SystemCatalog, List<? extends SystemRow>> rows) {
    RELATIONS.put(
        name, SystemRelation.of(oid, new RelationName(Schemas.SYSTEM, name), columns, rows));
  }

  private static void declareFunction(
      String name, String columns, Function<SystemCatalog, List<? extends SystemRow>> rows) {
    FUNCTIONS.put(
        name, SystemRelation.of(0, new RelationName(Schemas.SYSTEM, name), columns, rows));
  }
}
