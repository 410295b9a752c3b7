-- Windows and sorts over trades in random order. A sort is followed by an OFFSET that leaves its
-- last rows, so that all of it is done and fetching takes none of the time.

-- table trades HASH (id)
SELECT (n * 7919 % {5000000})::bigint AS id, TIMESTAMP '2025-01-01' + to_microseconds(id * 6000000 + (hash(n) % 6000000)::bigint) AS traded_at,
  upper(word(pow(3000, (hash(n, 1) % 100003) / 100003)::integer)) AS symbol, popular(n, 2, {200000}) AS account,
  ((100 + hash(n, 3) % 99900) / 100)::decimal(10, 2) AS price, (1 + hash(n, 4) % 1000)::integer AS shares,
  (hash(n, 5) % 2000003) / 1000003 - 1 AS gain, word(hash(n, 6) % 1000000) || ' ' || word(hash(n, 7) % 1000) AS memo
FROM range({5000000}) r(n)

-- case sort-integer
SELECT id FROM trades ORDER BY id OFFSET {5000000} - 10
-- case sort-double
SELECT gain FROM trades ORDER BY gain OFFSET {5000000} - 10
-- case sort-text
SELECT memo FROM trades ORDER BY memo OFFSET {5000000} - 10
-- case sort-three-keys
SELECT symbol, price, id FROM trades ORDER BY symbol, price DESC, id OFFSET {5000000} - 10
-- case sort-wide
SELECT * FROM trades ORDER BY traded_at OFFSET {5000000} - 10
-- case top-thousand
SELECT * FROM trades ORDER BY price DESC, id LIMIT 1000
-- case row-number
SELECT sum(n * shares) FROM (SELECT shares, row_number() OVER (ORDER BY traded_at) AS n FROM trades) w
-- case ranks
SELECT sum(r), sum(d) FROM (SELECT rank() OVER s AS r, dense_rank() OVER s AS d FROM trades WINDOW s AS (PARTITION BY symbol ORDER BY price)) w
-- case running-total
SELECT max(t), sum(t) FROM (SELECT sum(shares) OVER (PARTITION BY account ORDER BY traded_at) AS t FROM trades) w
-- case lag
SELECT count(step), sum(abs(step)) FROM (SELECT price - lag(price) OVER (PARTITION BY symbol ORDER BY traded_at) AS step FROM trades) w
-- case moving-extremes
SELECT sum(high - low) FROM (SELECT max(price) OVER s AS high, min(price) OVER s AS low FROM trades
  WINDOW s AS (PARTITION BY symbol ORDER BY traded_at ROWS BETWEEN 50 PRECEDING AND CURRENT ROW)) w
-- case time-range
SELECT sum(n) FROM (SELECT count(*) OVER (PARTITION BY symbol ORDER BY traded_at
  RANGE BETWEEN INTERVAL '1 hour' PRECEDING AND CURRENT ROW) AS n FROM trades) w
-- case share-of-total
SELECT count(*) FROM (SELECT shares, sum(shares) OVER (PARTITION BY account) AS total FROM trades) w WHERE 10 * shares > total
-- case latest
SELECT count(*), sum(price) FROM (SELECT price, row_number() OVER (PARTITION BY account ORDER BY traded_at DESC) AS n FROM trades) w WHERE n = 1
-- case two-orders
SELECT sum(tile * n) FROM (SELECT ntile(100) OVER (ORDER BY gain, id) AS tile, row_number() OVER (PARTITION BY account ORDER BY id) AS n FROM trades) w
