-- A shop's reports: dates, distinct counts, subtotals and joins with popular keys.

-- table customers HASH (id)
SELECT n::integer AS id, word(n) || '.' || word(hash(n) % 900) || '@' || word(hash(n, 1) % 40) || '.example' AS email, country(n) AS country,
  DATE '2019-01-01' + (hash(n, 2) % 2200)::integer AS joined, ['basic', 'basic', 'plus', 'business'][1 + (hash(n, 3) % 4)::integer] AS plan
FROM range({400000}) r(n)
-- table products REPLICATION
SELECT n::integer AS id, upper(word(n % 700)) || '-' || lpad(n::text, 6, '0') AS code, word(hash(n) % 60) AS category,
  word(hash(n, 1) % 3000) || ' ' || word(hash(n, 2) % 200) || ' ' || word(n) AS name, ((200 + hash(n, 3) % 30000) / 100)::decimal(8, 2) AS cost
FROM range({50000}) r(n)
-- table sales HASH (basket)
SELECT (n // 3)::bigint AS basket, TIMESTAMP '2024-01-01' + to_seconds(n // 3 * 189216000 // {6000000}) AS sold_at,
  popular(n // 3, 1, {400000}) AS customer_id, popular(n, 2, {50000}) AS product_id, (1 + hash(n, 3) % 6)::smallint AS quantity,
  ((300 + hash(n, 4) % 45000) / 100)::decimal(8, 2) AS price, CASE WHEN hash(n, 5) % 9 = 0 THEN 'SAVE' || hash(n, 6) % 25 END AS coupon,
  ['web', 'app', 'store', 'phone'][1 + (hash(n // 3, 7) % 4)::integer] AS channel, hash(n, 8) % 30 = 0 AS is_returned,
  (hash(n, 9) % 100000) / 7000 AS weight
FROM range({6000000}) r(n)

-- case monthly-revenue
SELECT date_trunc('month', sold_at) AS m, channel, sum(price * quantity), count(DISTINCT basket) FROM sales GROUP BY m, channel ORDER BY m, channel
-- case margins
SELECT category, sum((price - cost) * quantity) AS margin, avg(quantity) FROM sales JOIN products ON id = product_id WHERE NOT is_returned
GROUP BY category ORDER BY margin DESC LIMIT 15
-- case basket-sizes
SELECT items, count(*), avg(total) FROM (SELECT sum(quantity) AS items, sum(price * quantity) AS total FROM sales GROUP BY basket) b GROUP BY items ORDER BY items
-- case cohorts
SELECT extract(year FROM joined) AS y, extract(quarter FROM sold_at) AS q, count(DISTINCT customer_id) FROM sales JOIN customers ON id = customer_id
GROUP BY y, q ORDER BY y, q
-- case mail-hosts
SELECT split_part(email, '@', 2) AS host, count(*), sum(price) FROM sales JOIN customers ON id = customer_id WHERE coupon IS NOT NULL GROUP BY host ORDER BY host
-- case coupons
SELECT coalesce(coupon, 'none') AS c, count(*) FILTER (WHERE is_returned), stddev(weight), max(price) FROM sales GROUP BY c ORDER BY c
-- case lapsed
SELECT country, count(*) FROM customers c WHERE plan <> 'basic'
  AND NOT EXISTS (SELECT 1 FROM sales WHERE customer_id = c.id AND sold_at >= TIMESTAMP '2025-10-01') GROUP BY country ORDER BY country
-- case bought-together
SELECT b.product_id, count(*) AS n FROM sales a JOIN sales b ON a.basket = b.basket AND a.product_id <> b.product_id
WHERE a.product_id BETWEEN 10 AND 40 GROUP BY b.product_id ORDER BY n DESC, b.product_id LIMIT 20
-- case best-of-each
SELECT * FROM (SELECT category, code, sum(quantity) AS sold, rank() OVER (PARTITION BY category ORDER BY sum(quantity) DESC, code) AS place
  FROM sales JOIN products ON id = product_id GROUP BY category, code) r WHERE place <= 3 ORDER BY category, place
-- case weekly-change
SELECT w, total - lag(total) OVER (ORDER BY w) FROM (SELECT date_trunc('week', sold_at) AS w, sum(price) AS total FROM sales WHERE channel IN ('web', 'app') GROUP BY w) t ORDER BY w
-- case subtotals
SELECT country, plan, channel, sum(quantity) FROM sales JOIN customers ON id = customer_id GROUP BY ROLLUP (country, plan, channel) ORDER BY country, plan, channel
-- case search
SELECT count(*), sum(weight * quantity) FROM sales WHERE product_id IN (SELECT id FROM products WHERE name ILIKE '%KA%' AND code NOT LIKE '%7')
-- case big-spenders
SELECT email, spent FROM customers JOIN (SELECT customer_id, sum(price * quantity) AS spent, max(sold_at) AS latest FROM sales GROUP BY customer_id) s ON id = customer_id
WHERE latest > TIMESTAMP '2025-12-01' ORDER BY spent DESC, email LIMIT 25
-- case latest-returns
SELECT sold_at, basket, product_id, price FROM sales WHERE is_returned AND price > 400 ORDER BY sold_at DESC, product_id, price LIMIT 40
