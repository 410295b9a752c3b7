-- What the statements that generate tables may call. They run on DuckDB.

-- A different word for each number, longer for larger ones.
CREATE MACRO word(n) AS
  replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(reverse((n::bigint + 10)::text),
    '0', 'ka'), '1', 'mi'), '2', 'lo'), '3', 'ter'), '4', 'an'), '5', 'su'), '6', 'dre'), '7', 'po'), '8', 'vin'), '9', 'e');

-- A number below the size, low ones far more often.
CREATE MACRO popular(n, seed, size) AS floor(size * pow((hash(n, seed) % 10000019) / 10000019, 2.5))::integer;

CREATE MACRO country(n) AS
  ['us', 'us', 'us', 'us', 'us', 'us', 'us', 'gb', 'gb', 'in', 'in', 'fr', 'fr', 'de', 'jp', 'it', 'es', 'ca', 'br', 'se'][1 + n % 20];
