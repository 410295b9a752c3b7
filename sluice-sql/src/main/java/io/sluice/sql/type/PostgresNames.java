package io.sluice.sql.type;

import java.util.List;

/// Well-known names of PostgreSQL's. Where Sluice lacks one, its use is unsupported, not a mistake.
public final class PostgresNames {
  private static final List<String> TYPES =
      words(
          """
          aclitem bigserial bit box cid cidr circle datemultirange daterange inet int4multirange
          int4range int8multirange int8range jsonpath line lseg macaddr macaddr8 money nummultirange
          numrange path pg_lsn pg_snapshot point polygon record refcursor regcollation regconfig
          regdictionary regoper regoperator regprocedure serial serial2 serial4 serial8 smallserial
          tid timetz tsmultirange tsquery tsrange tstzmultirange tstzrange tsvector unknown varbit
          void xid xid8 xml anyarray anycompatible anycompatiblearray anyelement anynonarray trigger
          """);

  private static final List<String> OPERATORS =
      words(
          """
          !! ## &< &<| &> *< *<= *<> *= *> *>= -|- <-> <<= <<| <^ >>= >^ @-@ @@ @@@ |&> |>> ~<=~
          ~<~ ~= ~>=~ ~>~
          """);

  static final List<String> FUNCTIONS =
      words(
          """
          abbrev abs acos acosd acosh age any_value area array_agg array_append array_cat
          array_dims array_fill array_length array_lower array_ndims array_position
          array_positions array_prepend array_remove array_replace array_reverse array_sample
          array_shuffle array_sort array_to_json array_to_string array_to_tsvector array_upper
          ascii asin asind asinh atan atan2 atan2d atand atanh avg bit_and bit_count bit_length
          bit_or bit_xor bool_and bool_or bound_box box broadcast btrim cardinality casefold
          cash_words cbrt ceil ceiling center char_length character_length chr circle
          clock_timestamp coalesce col_description concat concat_ws convert convert_from
          convert_to corr cos cosd cosh cot cotd count covar_pop covar_samp crc32 crc32c cume_dist
          current_catalog current_database current_date current_query current_role current_schema
          current_schemas current_setting current_time current_timestamp current_user currval
          date_add date_bin date_part date_subtract date_trunc datemultirange daterange decode
          degrees dense_rank diagonal diameter div encode enum_first enum_last enum_range erf erfc
          every exp extract factorial family first_value floor format format_type gamma gcd
          gen_random_uuid generate_series generate_subscripts get_bit get_byte getdatabaseencoding
          greatest grouping hashint4 hashint8 hashtext hashtextextended height
          host hostmask inet_client_addr inet_client_port inet_merge
          inet_same_family inet_server_addr inet_server_port initcap int4multirange int4range
          int8multirange int8range is_normalized isclosed isempty isfinite isopen justify_days
          justify_hours justify_interval lag last_value lastval lcm lead least left length lgamma
          line ln localtime localtimestamp log log10 lower lower_inc lower_inf lpad lseg ltrim
          make_date make_interval make_time make_timestamp make_timestamptz masklen max md5 min
          min_scale mod mode multirange netmask network nextval normalize now npoints nth_value
          ntile nullif num_nonnulls num_nulls nummultirange numnode numrange obj_description
          octet_length overlaps overlay parse_ident path pclose percent_rank percentile_cont
          percentile_disc phraseto_tsquery pi plainto_tsquery point polygon popen position pow
          power query_to_xml querytree quote_ident quote_literal quote_nullable radians radius
          random random_normal range_agg range_intersect_agg range_merge rank regexp_count
          regexp_instr regexp_like regexp_match regexp_matches regexp_replace
          regexp_split_to_array regexp_split_to_table regexp_substr regr_avgx regr_avgy regr_count
          regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy repeat replace reverse
          right round row_number row_security_active row_to_json rpad rtrim scale session_user
          set_bit set_byte set_config set_masklen setseed setval setweight sha224 sha256 sha384
          sha512 shobj_description sign sin sind sinh slope split_part sqrt starts_with
          statement_timestamp stddev stddev_pop stddev_samp string_agg string_to_array
          string_to_table strip strpos substr substring sum system_user table_to_xml tan tand tanh
          timeofday timezone to_ascii to_bin to_char to_date to_hex to_json to_jsonb to_number
          to_oct to_timestamp to_tsquery to_tsvector transaction_timestamp translate trim_array
          trim_scale trunc tsmultirange tsrange tstzmultirange tstzrange unicode_assigned
          unicode_version unistr unnest upper upper_inc upper_inf user uuid_extract_timestamp
          uuid_extract_version uuidv4 uuidv7 var_pop var_samp variance version
          websearch_to_tsquery width width_bucket xpath xpath_exists
          """);

  private static final List<String> FUNCTION_FAMILIES =
      words("has_ json_ jsonb_ lo_ pg_ to_reg ts_ txid_ xml");

  private PostgresNames() {}

  static boolean isType(String name) {
    return TYPES.contains(name) || name.equals("time with time zone") || name.equals("bit varying");
  }

  static boolean isOperator(String symbol) {
    return OPERATORS.contains(symbol);
  }

  static boolean isFunction(String name) {
    return FUNCTIONS.contains(name)
        || TYPES.contains(name)
        || FUNCTION_FAMILIES.stream().anyMatch(name::startsWith);
  }

  public static boolean isSystemRelation(List<String> qualifiedName) {
    String first = qualifiedName.getFirst();
    return first.startsWith("pg_") || first.equals("information_schema");
  }

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+"));
  }
}
