-- Few and many groups, in the manner of the H2O group-by tests, with sparse keys besides.
-- Rows are in random order. A large result is totalled, so that fetching takes none of the time.

-- table x HASH (row_id)
SELECT n AS row_id,
  'id' || lpad((1 + hash(n, 1) % 100)::text, 3, '0') AS few_text,
  'id' || lpad((1 + hash(n, 2) % 100)::text, 3, '0') AS other_text,
  'id' || lpad((1 + hash(n, 3) % {100000})::text, 10, '0') AS many_text,
  (1 + hash(n, 4) % 100)::integer AS few, (1 + hash(n, 5) % 100)::integer AS other,
  (1 + hash(n, 6) % {100000})::integer AS many,
  (hash(hash(n, 7) % {1000000}) >> 1)::bigint AS sparse,
  (1 + hash(n, 8) % 5)::integer AS a, (1 + hash(n, 9) % 15)::integer AS b,
  (hash(n, 10) % 100000000) / 1e6 AS c
FROM range({10000000}) r(n)

-- case few-text
SELECT few_text, sum(a) FROM x GROUP BY few_text ORDER BY few_text
-- case two-texts
SELECT count(*), max(s) FROM (SELECT few_text, other_text, sum(a) AS s FROM x GROUP BY few_text, other_text) g
-- case many-texts
SELECT count(*), max(s), max(m) FROM (SELECT many_text, sum(a) AS s, avg(c) AS m FROM x GROUP BY many_text) g
-- case few-means
SELECT few, avg(a), avg(b), avg(c) FROM x GROUP BY few ORDER BY few
-- case many-sums
SELECT count(*), max(a), max(b), max(c) FROM (SELECT many, sum(a) AS a, sum(b) AS b, sum(c) AS c FROM x GROUP BY many) g
-- case sparse-keys
SELECT count(*), max(s), max(n) FROM (SELECT sparse, sum(c) AS s, count(*) AS n FROM x GROUP BY sparse) g
-- case median-deviation
SELECT count(*), sum(m), sum(d) FROM (
  SELECT few, other, percentile_cont(0.5) WITHIN GROUP (ORDER BY c) AS m, stddev(c) AS d FROM x GROUP BY few, other) g
-- case ranges
SELECT count(*), sum(r) FROM (SELECT many_text, max(a) - min(b) AS r FROM x GROUP BY many_text) g
-- case largest-two
SELECT count(*), sum(c) FROM (SELECT c, row_number() OVER (PARTITION BY many ORDER BY c DESC) AS place FROM x) g WHERE place <= 2
-- case correlation
SELECT count(*), sum(r) FROM (SELECT other_text, few, power(corr(a, b), 2) AS r FROM x GROUP BY other_text, few) g
-- case six-keys
SELECT count(*), max(s), max(n) FROM (
  SELECT sum(c) AS s, count(*) AS n FROM x GROUP BY few_text, other_text, many_text, few, other, many) g
