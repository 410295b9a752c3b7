-- A power company's meters, bills and calls, which no change to the engine has been aimed at.
-- Whoever profiles one of them moves the set to another name, and writes a new one.

-- table tariffs REPLICATION
SELECT n::smallint AS id, word(n) || [' Saver', ' Fixed', ' Green', ' Night'][1 + n % 4] AS name, (0.18 + (hash(n) % 170) / 1000)::decimal(5, 3) AS day_rate,
  (0.07 + (hash(n, 1) % 90) / 1000)::decimal(5, 3) AS night_rate
FROM range(60) r(n)
-- table homes HASH (meter)
SELECT 7000000000 + 13 * n AS meter, upper(word(hash(n, 1) % 90)[1:2]) || hash(n, 2) % 30 || ' ' || hash(n, 3) % 10 || upper(word(hash(n, 4) % 90)[1:2]) AS postcode,
  1 + hash(n, 5) % 200 || ' ' || word(hash(n, 6) % 8000) || [' Road', ' Lane', ' Close'][1 + (hash(n, 7) % 3)::integer] AS address,
  popular(n, 8, 60)::smallint AS tariff_id, (1 + hash(n, 9) % 6)::smallint AS rooms, hash(n, 10) % 9 = 0 AS has_panels, (hash(n, 11) % 900)::integer AS substation
FROM range({250000}) r(n)
-- table readings HASH (meter)
SELECT 7000000000 + 13 * (hash(n, 1) % {250000})::bigint AS meter, TIMESTAMP '2025-10-01' + to_minutes(30 * (n * 4416 // {6000000})) AS read_at,
  CASE WHEN hash(n, 2) % 80 > 0 THEN pow(4000, (hash(n, 3) % 10000) / 10000)::integer END AS watt_hours, 222 + (hash(n, 4) % 2400) / 100 AS volts,
  CASE WHEN hash(n, 5) % 40 = 0 THEN 'estimated' WHEN hash(n, 5) % 400 = 1 THEN 'tampered' ELSE 'actual' END AS quality
FROM range({6000000}) r(n)
-- table bills HASH (meter)
SELECT n::bigint AS id, 7000000000 + 13 * (n % {250000}) AS meter, issued, (20 * pow(25, (hash(n, 1) % 10000) / 10000))::decimal(9, 2) AS amount,
  CASE WHEN hash(n, 2) % 14 > 0 THEN issued + pow(70, (hash(n, 3) % 1000) / 1000)::integer END AS paid
FROM (SELECT n, DATE '2025-01-01' + (n * 365 // {3000000})::integer AS issued FROM range({3000000}) r(n))
-- table calls HASH (meter)
SELECT 7000000000 + 13 * popular(n, 1, {250000}) AS meter, TIMESTAMP '2025-01-01' + to_seconds((hash(n, 2) % 31536000)::bigint) AS called_at,
  word(hash(n, 3) % 300) AS agent, (30 + hash(n, 4) % 1500)::integer AS seconds,
  ['Asks about', 'Disputes', 'Complains of', 'Reports'][1 + (hash(n, 5) % 4)::integer] || ' '
    || ['the last bill', 'an outage', 'a faulty meter', 'a refund', 'a move'][1 + (hash(n, 6) % 5)::integer] || '; ref ' || hash(n, 7) % 1000000 AS summary
FROM range({500000}) r(n)

-- case load-curve
SELECT extract(hour FROM read_at) AS hour, extract(isodow FROM read_at) > 5 AS is_weekend, avg(watt_hours), max(watt_hours) FROM readings
GROUP BY hour, is_weekend ORDER BY hour, is_weekend
-- case income
SELECT name, sum(watt_hours * CASE WHEN extract(hour FROM read_at) < 7 THEN night_rate ELSE day_rate END) AS earned
FROM readings JOIN homes USING (meter) JOIN tariffs t ON t.id = tariff_id GROUP BY name ORDER BY earned DESC, name
-- case weak-substations
SELECT substation, count(*) AS dips, min(volts) FROM readings JOIN homes USING (meter) WHERE volts < 222.5 GROUP BY substation ORDER BY dips DESC, substation LIMIT 20
-- case districts
SELECT split_part(postcode, ' ', 1) AS district, count(*), sum(amount) AS owed FROM bills JOIN homes USING (meter) WHERE paid IS NULL
GROUP BY district ORDER BY owed DESC, district LIMIT 30
-- case days-to-pay
SELECT date_trunc('month', issued)::date AS month, avg(paid - issued), count(*) FILTER (WHERE paid - issued > 30), count(*) - count(paid) FROM bills GROUP BY month ORDER BY month
-- case bill-shocks
SELECT count(*) FROM (SELECT amount, avg(amount) OVER (PARTITION BY meter ORDER BY issued, id ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING) AS usual FROM bills) b
WHERE amount > 8 * usual
-- case silent-meters
SELECT count(*) FROM homes h WHERE NOT EXISTS (SELECT 1 FROM readings r WHERE r.meter = h.meter AND read_at >= TIMESTAMP '2025-12-20' AND quality = 'actual')
-- case suspects
SELECT meter, address, postcode, n FROM (SELECT meter, count(*) AS n FROM readings WHERE quality = 'tampered' GROUP BY meter HAVING count(*) > 1) t
JOIN homes USING (meter) ORDER BY n DESC, meter LIMIT 50
-- case called-again
SELECT a.agent, count(*) AS again FROM calls a JOIN calls b ON b.meter = a.meter AND b.called_at > a.called_at AND b.called_at < a.called_at + INTERVAL '2 days'
WHERE a.summary LIKE 'Disputes%' AND a.seconds < 120 GROUP BY a.agent ORDER BY again DESC, a.agent LIMIT 10
-- case topics
SELECT lower(split_part(summary, ';', 1)) AS topic, count(DISTINCT meter), sum(seconds) FROM calls GROUP BY topic ORDER BY topic
-- case panels
SELECT has_panels, rooms, avg(used), max(used) FROM (SELECT meter, sum(watt_hours) AS used FROM readings GROUP BY meter) u JOIN homes USING (meter)
GROUP BY has_panels, rooms ORDER BY has_panels, rooms
-- case last-reading
SELECT count(*), sum(watt_hours) FROM (SELECT watt_hours, row_number() OVER (PARTITION BY meter ORDER BY read_at DESC, watt_hours NULLS LAST) AS place FROM readings) r WHERE place = 1
-- case one-street
SELECT address, issued, amount FROM homes JOIN bills USING (meter) WHERE address LIKE '% kaloter Lane' AND paid IS NULL ORDER BY address, issued, amount
-- case steady-supply
SELECT read_at::date AS day, stddev_samp(volts), count(*) FROM readings WHERE quality <> 'estimated' GROUP BY day ORDER BY day
