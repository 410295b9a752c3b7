-- Questions about three million real flights. Their number does not follow the scale.

-- table flights HASH (date)
SELECT * FROM read_parquet({flights-3m.parquet})
-- table airports REPLICATION
SELECT * FROM read_csv({airports.csv})

-- case worst-origins
SELECT origin, count(*), avg(delay) AS late FROM flights GROUP BY origin HAVING count(*) > 1000 ORDER BY late DESC LIMIT 10
-- case routes
SELECT origin, destination, count(*) AS n, max(delay) FROM flights GROUP BY origin, destination ORDER BY n DESC LIMIT 20
-- case by-hour
SELECT extract(dow FROM date) AS d, extract(hour FROM date) AS h, avg(delay), count(*) FILTER (WHERE delay > 15)
FROM flights GROUP BY d, h ORDER BY d, h
-- case by-state
SELECT a.state, b.state AS other, count(*) AS n, sum(distance) FROM flights JOIN airports a ON a.iata = origin JOIN airports b ON b.iata = destination
WHERE a.state <> b.state GROUP BY a.state, other ORDER BY n DESC LIMIT 20
-- case percentiles
SELECT origin, percentile_cont(0.9) WITHIN GROUP (ORDER BY delay) FROM flights GROUP BY origin ORDER BY origin
-- case histogram
SELECT CASE WHEN delay < 0 THEN 'early' WHEN delay < 15 THEN 'on time' WHEN delay < 60 THEN 'late' ELSE 'very late' END AS kind,
  floor(distance / 500.0) AS band, count(*) FROM flights GROUP BY kind, band ORDER BY kind, band
-- case worst-days
SELECT * FROM (SELECT origin, CAST(date AS date) AS day, sum(delay) AS total, rank() OVER (PARTITION BY origin ORDER BY sum(delay) DESC) AS place
  FROM flights GROUP BY origin, day) d WHERE place = 1 ORDER BY origin, day
-- case above-the-route
SELECT count(*) FROM flights f WHERE delay > 30 + (SELECT avg(delay) FROM flights g WHERE g.origin = f.origin AND g.destination = f.destination)
-- case reach
SELECT origin, count(DISTINCT destination) AS places, count(DISTINCT CAST(date AS date)) FROM flights GROUP BY origin ORDER BY places DESC LIMIT 10
-- case longest-gaps
SELECT origin, max(gap) FROM (SELECT origin, extract(epoch FROM date - lag(date) OVER (PARTITION BY origin ORDER BY date)) AS gap FROM flights) g
GROUP BY origin ORDER BY origin
-- case one-week
SELECT * FROM flights WHERE date >= TIMESTAMP '2001-03-05' AND date < TIMESTAMP '2001-03-12' AND origin IN ('SFO', 'OAK', 'SJC')
ORDER BY delay DESC LIMIT 50
-- case connections
SELECT b.destination, count(*) AS n FROM flights a JOIN flights b ON b.origin = a.destination AND CAST(b.date AS date) = CAST(a.date AS date)
  AND b.date BETWEEN a.date + INTERVAL '2 hours' AND a.date + INTERVAL '4 hours'
WHERE a.origin = 'BOI' GROUP BY b.destination ORDER BY n DESC LIMIT 10
