-- Questions about a city's hired bicycles.

-- table stations REPLICATION
SELECT n::integer AS id, word(n) || [' Street', ' Square', ' Park', ' Station'][1 + (hash(n) % 4)::integer] AS name, word(hash(n, 1) % 35) AS district,
  51.4 + (hash(n, 2) % 20000) / 1e5 AS north, (hash(n, 3) % 30000) / 1e5 - 0.25 AS east, (12 + hash(n, 4) % 50)::smallint AS docks
FROM range(3000) r(n)
-- table riders HASH (id)
SELECT n::integer AS id, md5(n::text) AS token, (1950 + hash(n, 1) % 58)::smallint AS born, country(n) AS country,
  CASE WHEN hash(n, 2) % 3 = 0 THEN DATE '2021-01-01' + (hash(n, 3) % 1500)::integer END AS member_since
FROM range({600000}) r(n)
-- table trips HASH (id)
SELECT n::bigint AS id, started, started + to_seconds(seconds) AS ended, seconds, popular(n, 1, {600000}) AS rider_id,
  'B' || lpad((hash(n, 2) % 25000)::text, 5, '0') AS bicycle, popular(n, 3, 3000) AS from_id,
  CASE WHEN hash(n, 4) % 200 > 0 THEN ((from_id + popular(n, 5, 3000)) % 3000)::integer END AS to_id,
  hash(n, 6) % 5 = 0 AS is_electric, (1.65 * ceil(seconds / 1800))::decimal(7, 2) AS fare
FROM (SELECT n, TIMESTAMP '2025-01-01' + to_seconds(n * 31536000 // {5000000}) AS started,
  (60 * pow(150, (hash(n, 7) % 10000) / 10000))::integer AS seconds FROM range({5000000}) r(n))
-- table repairs HASH (bicycle)
SELECT 'B' || lpad((hash(n, 1) % 25000)::text, 5, '0') AS bicycle, DATE '2025-01-01' + (hash(n, 2) % 365)::integer AS day,
  ['worn ', 'loose ', 'bent ', 'missing '][1 + (hash(n, 3) % 4)::integer] || ['brake', 'chain', 'saddle', 'lamp', 'tyre'][1 + (hash(n, 4) % 5)::integer]
    || ', seen by ' || word(hash(n, 5) % 400) || ' at ' || word(hash(n, 6) % 3000) AS remark,
  ((hash(n, 7) % 9000) / 100)::decimal(6, 2) AS cost
FROM range({400000}) r(n)
-- table weather REPLICATION
SELECT TIMESTAMP '2025-01-01' + to_hours(n) AS at_hour, round(11 - 9 * cos(n / 1394) + (hash(n) % 60) / 10, 1) AS celsius,
  CASE WHEN hash(n // 5) % 6 = 0 THEN (hash(n, 1) % 80) / 10 ELSE 0 END AS rain
FROM range(8760) r(n)

-- case lengths
SELECT least(seconds - seconds % 300, 7200) AS band, is_electric, count(*), sum(fare) FROM trips GROUP BY band, is_electric ORDER BY band, is_electric
-- case in-the-rain
SELECT rain > 0 AS is_wet, floor(celsius / 5) AS warmth, count(*), avg(seconds) FROM trips JOIN weather ON at_hour = date_trunc('hour', started)
GROUP BY is_wet, warmth ORDER BY is_wet, warmth
-- case imbalance
SELECT name, sum(change) AS net FROM (SELECT from_id AS station, -1 AS change FROM trips UNION ALL SELECT to_id, 1 FROM trips) m
JOIN stations ON id = station GROUP BY id, name ORDER BY net, name LIMIT 15
-- case speeds
SELECT is_electric, avg(111 * sqrt(power(a.north - b.north, 2) + power(0.62 * (a.east - b.east), 2)) / seconds * 3600) FROM trips
JOIN stations a ON a.id = from_id JOIN stations b ON b.id = to_id WHERE a.district <> b.district GROUP BY is_electric ORDER BY is_electric
-- case moved-by-van
SELECT count(*) FROM (SELECT from_id, lag(to_id) OVER (PARTITION BY bicycle ORDER BY started, id) AS left_at FROM trips
  WHERE started >= TIMESTAMP '2025-09-01') t WHERE from_id <> left_at
-- case commuters
SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM trips WHERE extract(isodow FROM started) < 6 AND extract(hour FROM started) IN (7, 8, 9)
  GROUP BY rider_id, from_id HAVING count(*) > 2) c
-- case members
SELECT born - born % 10 AS decade, count(*) FILTER (WHERE member_since <= started::date), count(*), sum(fare) FROM trips JOIN riders r ON r.id = rider_id
GROUP BY decade ORDER BY decade
-- case one-rider
SELECT started, a.name, b.name AS other, fare FROM riders r JOIN trips ON rider_id = r.id JOIN stations a ON a.id = from_id LEFT JOIN stations b ON b.id = to_id
WHERE token = md5('77') ORDER BY started, a.name
-- case after-a-repair
SELECT count(*), count(DISTINCT t.rider_id) FROM trips t
WHERE EXISTS (SELECT 1 FROM repairs p WHERE p.bicycle = t.bicycle AND p.day = t.started::date - 1 AND p.remark LIKE '%brake%')
-- case costly-bicycles
SELECT bicycle, earned, spent FROM (SELECT bicycle, sum(fare) AS earned FROM trips GROUP BY bicycle) e
JOIN (SELECT bicycle, sum(cost) AS spent FROM repairs GROUP BY bicycle) s USING (bicycle) ORDER BY spent - earned DESC, bicycle LIMIT 20
-- case faults
SELECT substring(remark FROM 1 FOR position(',' IN remark) - 1) AS fault, count(*), avg(cost) FROM repairs GROUP BY fault ORDER BY fault
-- case lost
SELECT district, count(*), max(ended - started) > INTERVAL '2 hours' FROM trips JOIN stations s ON s.id = from_id WHERE to_id IS NULL GROUP BY district ORDER BY district
-- case summer-only
SELECT count(*) FROM (SELECT rider_id FROM trips WHERE started BETWEEN TIMESTAMP '2025-06-01' AND TIMESTAMP '2025-09-01'
  EXCEPT SELECT rider_id FROM trips WHERE started < TIMESTAMP '2025-03-01') s
-- case running-share
SELECT day, n, sum(n) OVER (ORDER BY day) * 100 / sum(n) OVER () >= 50 FROM (SELECT started::date AS day, count(*) AS n FROM trips WHERE is_electric GROUP BY day) d ORDER BY day
