package io.sluice.sql.type;

import java.util.List;

/// Well-known names of PostgreSQL's. Where Sluice lacks one, its use is unsupported, not a mistake.
public final class PostgresNames {
  private static final List<String> TYPES =
      words(
          """
          bigserial bit box cid cidr circle daterange inet int4range int8range json jsonb jsonpath
          line lseg macaddr macaddr8 money name numrange oid path pg_lsn point polygon record
          regclass regnamespace regproc regrole regtype serial serial2 serial4 serial8 smallserial
          tid time timetz tsquery tsrange tstzrange tsvector uuid varbit xid xml
          """);

  private static final List<String> OPERATORS =
      words(
          """
          ~ ~* !~ !~* !~~ !~~* ^@ & | # << >> <<= >>= @ |/ ||/ -> ->> #> #>> #- @> <@ && @@ <-> -|-
          """);

  static final List<String> FUNCTIONS =
      words(
          """
          abs acos acosd acosh age any_value ascii asin asind asinh atan atan2 atan2d atand atanh avg
          bit_and bit_count bit_length bit_or bit_xor bool_and bool_or btrim cardinality casefold cbrt
          ceil ceiling char_length character_length chr clock_timestamp coalesce col_description
          concat concat_ws convert convert_from convert_to corr cos cosd cosh cot cotd count covar_pop
          covar_samp crc32 crc32c cume_dist current_catalog current_database current_date
          current_query current_role current_schema current_schemas current_setting current_time
          current_timestamp current_user currval date_add date_bin date_part date_subtract date_trunc
          decode degrees dense_rank div encode erf erfc every exp extract factorial first_value floor
          format format_type gamma gcd gen_random_uuid generate_series generate_subscripts get_bit
          get_byte greatest grouping initcap isfinite justify_days justify_hours justify_interval lag
          last_value lastval lcm lead least left length lgamma ln localtime localtimestamp log log10
          lower lpad ltrim make_date make_interval make_time make_timestamp make_timestamptz max md5
          min min_scale mod mode nextval normalize now nth_value ntile nullif num_nonnulls num_nulls
          obj_description octet_length overlay parse_ident percent_rank percentile_cont
          percentile_disc pi pow power quote_ident quote_literal quote_nullable radians random
          random_normal rank repeat replace reverse right round row_number row_to_json rpad rtrim scale
          session_user set_bit set_byte set_config setseed setval sha224 sha256 sha384 sha512 sign sin
          sind sinh split_part sqrt starts_with statement_timestamp stddev stddev_pop stddev_samp
          string_agg string_to_array string_to_table strpos substr substring sum system_user tan tand
          tanh timeofday timezone to_ascii to_bin to_char to_date to_hex to_json to_jsonb to_number
          to_oct to_timestamp to_tsquery to_tsvector transaction_timestamp translate trim_scale trunc
          unistr unnest upper user uuidv4 uuidv7 var_pop var_samp variance version width_bucket
          """);

  private static final List<String> FUNCTION_FAMILIES =
      words("array_ has_ json_ jsonb_ pg_ regexp_ regr_ ts_ txid_ xml");

  private PostgresNames() {}

  static boolean isType(String name) {
    return TYPES.contains(name) || name.startsWith("time ") || name.equals("bit varying");
  }

  static boolean isOperator(String symbol) {
    return OPERATORS.contains(symbol);
  }

  static boolean isFunction(String name) {
    return FUNCTIONS.contains(name) || FUNCTION_FAMILIES.stream().anyMatch(name::startsWith);
  }

  public static boolean isSystemRelation(List<String> qualifiedName) {
    String first = qualifiedName.getFirst();
    return first.startsWith("pg_") || first.equals("information_schema");
  }

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+"));
  }
}
