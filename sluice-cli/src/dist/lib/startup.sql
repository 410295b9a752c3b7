-- Everyday statements, run once after a build so that the JVM can record the classes they need.
CREATE TABLE sales AS
SELECT i AS id, 'city ' || CAST(i % 7 AS text) AS city, CAST(i % 100 AS numeric(9, 2)) AS amount,
       DATE '2024-01-01' + CAST(i % 365 AS integer) AS sold
FROM generate_series(1, 200000) AS t(i);
CREATE TABLE cities (city text, size double precision);
INSERT INTO cities VALUES ('city 1', 1.5), ('city 2', NULL);
SELECT city, count(*), sum(amount), avg(size), max(sold)
FROM sales JOIN cities USING (city)
WHERE city LIKE 'city%' AND amount > 1
GROUP BY city ORDER BY city LIMIT 5;
EXPLAIN ANALYZE
WITH twice AS MATERIALIZED (SELECT id FROM sales UNION ALL SELECT id FROM sales)
SELECT id, hash(id) FROM twice WHERE id IN (SELECT id FROM sales WHERE amount = 3);
