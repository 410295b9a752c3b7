-- A tour of Sluice: ./sluice -f examples/tour.sql

-- Two tables of a million rows each. Tables keep the order in which rows were written.
CREATE TABLE l AS SELECT i FROM generate_series(0::bigint, 999999) AS t(i);
CREATE TABLE r AS SELECT i FROM generate_series(1000000::bigint, 1999999) AS t(i);

-- An ordered CTE feeds CREATE TABLE AS. "Scan Mode: BATCH" says that several tasks read
-- it at once, each a whole batch at a time.
EXPLAIN (ANALYZE, COSTS OFF)
CREATE TABLE out AS
WITH input AS MATERIALIZED (SELECT * FROM l UNION ALL SELECT * FROM r)
SELECT i, hash(i) AS h FROM input;

-- Yet every row is where a single task would have put it.
SELECT count(*) AS total,
       count(*) FILTER (WHERE i <> place - 1) AS out_of_order,
       count(DISTINCT h) AS distinct_hashes
FROM (SELECT i, h, row_number() OVER () AS place FROM out) AS numbered;

-- Joins, aggregates, dates and exact decimals.
CREATE TABLE shops (id integer, city text);
INSERT INTO shops VALUES (0, 'Oslo'), (1, 'Lima'), (2, 'Pune');

CREATE VIEW sales AS
SELECT i % 3 AS shop,
       DATE '2026-01-01' + (i % 365)::integer AS day,
       (i % 1000 * 0.05)::numeric(9, 2) AS amount
FROM out;

SELECT city, extract(quarter FROM day) AS quarter, sum(amount) AS revenue
FROM sales JOIN shops ON shop = id
WHERE day >= DATE '2026-07-01'
GROUP BY city, quarter
ORDER BY city, quarter;
