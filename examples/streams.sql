-- The three streams: ./sluice --nodes 3 -f examples/streams.sql

CREATE TABLE orders DISTRIBUTE BY HASH (id) AS
SELECT i AS id, i * 7 % 200000 AS customer, i % 5 AS channel, i % 100 AS amount
FROM generate_series(1, 600000) AS t(i);

CREATE TABLE customers DISTRIBUTE BY HASH (id) AS
SELECT i AS id, i % 4 AS region FROM generate_series(0, 199999) AS t(i);

CREATE TABLE channels (id integer, name text, fee numeric(3, 2)) DISTRIBUTE BY ROUNDROBIN;
INSERT INTO channels
VALUES (0, 'shop', 0.02), (1, 'web', 0.01), (2, 'phone', 0.03), (3, 'mail', 0.04), (4, 'fair', 0.05);

-- GATHER: each node sums its own rows, and the coordinator adds up three partial sums.
EXPLAIN (ANALYZE, COSTS OFF) SELECT sum(amount) FROM orders;

-- REDISTRIBUTE: customers lie by their id, so each order moves to its customer's node.
EXPLAIN (ANALYZE, COSTS OFF)
SELECT region, sum(amount) FROM orders JOIN customers ON customer = customers.id GROUP BY region;

-- BROADCAST: copying five channels to every node is cheaper than moving the orders.
EXPLAIN (ANALYZE, COSTS OFF)
SELECT name, max(amount * fee) FROM orders JOIN channels ON channel = channels.id GROUP BY name;

SELECT name, max(amount * fee) AS top_fee
FROM orders JOIN channels ON channel = channels.id
GROUP BY name
ORDER BY name;
