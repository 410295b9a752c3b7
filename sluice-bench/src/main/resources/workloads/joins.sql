-- Joins of one large table with a small, a medium and a large one, in the manner of the H2O join
-- tests, on dense, sparse and text keys. A tenth of the keys on each side has no partner.

-- table x HASH (row_id)
SELECT n AS row_id, (hash(n, 1) % 10)::integer AS small_key, (hash(n, 2) % {10000})::integer AS medium_key,
  'id' || medium_key AS medium_text, (n * 7919 % {10000000})::integer AS large_key, 'id' || large_key AS large_text,
  (hash(medium_key) >> 1)::bigint AS medium_sparse, (hash(large_key) >> 1)::bigint AS large_sparse,
  (hash(n, 3) % 100000000) / 1e6 AS v
FROM range({10000000}) r(n)
-- table small REPLICATION
SELECT (n + 1)::integer AS k, 'name ' || n AS name, (hash(n) % 100000000) / 1e6 AS w FROM range(10) r(n)
-- table medium REPLICATION
SELECT (n + {1000})::integer AS k, 'id' || k AS k_text, (hash(k) >> 1)::bigint AS k_sparse, (k % 10)::integer AS kind,
  (hash(n, 4) % 100000000) / 1e6 AS w
FROM range({10000}) r(n) ORDER BY hash(n)
-- table large HASH (k)
SELECT (n + {1000000})::integer AS k, 'id' || k AS k_text, (hash(k) >> 1)::bigint AS k_sparse, (hash(n, 5) % 100000000) / 1e6 AS w
FROM range({10000000}) r(n) ORDER BY hash(n)

-- case small
SELECT count(*), sum(v * w), max(name) FROM x JOIN small ON small_key = k
-- case medium
SELECT count(*), sum(v * w) FROM x JOIN medium ON medium_key = k
-- case medium-left
SELECT count(*), count(k), sum(v * coalesce(w, 1)) FROM x LEFT JOIN medium ON medium_key = k
-- case medium-text
SELECT count(*), sum(v * w) FROM x JOIN medium ON medium_text = k_text
-- case medium-sparse
SELECT count(*), sum(v * w) FROM x JOIN medium ON medium_sparse = k_sparse
-- case two-keys
SELECT count(*), sum(v * w) FROM x JOIN medium ON medium_key = k AND small_key = kind
-- case large
SELECT count(*), sum(v * w) FROM x JOIN large ON large_key = k
-- case large-sparse
SELECT count(*), sum(v * w) FROM x JOIN large ON large_sparse = k_sparse
-- case large-text
SELECT count(*), sum(v * w) FROM x JOIN large ON large_text = k_text
-- case large-full
SELECT count(*), sum(v), sum(w) FROM x FULL JOIN large ON large_key = k
-- case large-anti
SELECT count(*), sum(v) FROM x WHERE NOT EXISTS (SELECT 1 FROM large WHERE k_sparse = large_sparse)
