-- Many-way joins over skewed and correlated data, in the manner of the Join Order Benchmark.
-- Low numbers are popular: such films have most of the credits, tags and ratings. A film's country
-- settles most of its studios and people, and its kind goes with its year.

-- table films HASH (id)
SELECT n::integer AS id, 'The ' || word(n) || ' ' || word(hash(n) % 5000) AS title,
  (2025 - pow(110, (hash(n, 1) % 1000) / 1000))::integer AS year,
  CASE WHEN year > 2005 AND n % 3 > 0 THEN 2 + n % 2 WHEN year < 1950 THEN 4 ELSE hash(n, 2) % 7 END::integer AS kind_id
FROM range({1000000}) r(n)
-- table kinds REPLICATION
SELECT n::integer AS id, ['film', 'video', 'episode', 'series', 'short', 'game', 'special'][n + 1] AS name FROM range(7) r(n)
-- table people HASH (id)
SELECT n::integer AS id, word(hash(n) % 20000) || ', ' || word(hash(n, 1) % 900) AS name,
  ['f', 'm', 'm', NULL][1 + (hash(n, 2) % 4)::integer] AS gender, country(n) AS country
FROM range({1500000}) r(n)
-- table roles REPLICATION
SELECT n::integer AS id, ['actor', 'producer', 'writer', 'director', 'editor', 'composer', 'designer', 'guest'][n + 1] AS name FROM range(8) r(n)
-- table credits HASH (film_id)
SELECT popular(n, 1, {1000000}) AS film_id,
  CASE WHEN hash(n, 2) % 10 < 8 THEN popular(n, 3, {1500000}) // 20 * 20 + film_id % 20 ELSE popular(n, 3, {1500000}) END::integer AS person_id,
  (pow(8.9, (hash(n, 4) % 1000) / 1000) - 1.49)::integer AS role_id,
  CASE hash(n, 5) % 20 WHEN 0 THEN '(voice)' WHEN 1 THEN '(uncredited)' WHEN 2 THEN '(as ' || word(person_id) || ')' END AS note
FROM range({10000000}) r(n) ORDER BY person_id
-- table studios REPLICATION
SELECT n::integer AS id, word(n) || [' Pictures', ' Films', ' Television', ' Media'][1 + (hash(n) % 4)::integer] AS name, country(n) AS country
FROM range({100000}) r(n)
-- table releases HASH (film_id)
SELECT popular(n, 6, {1000000}) AS film_id, (popular(n, 7, {100000}) // 20 * 20 + CASE WHEN n % 10 < 9 THEN film_id ELSE n END % 20)::integer AS studio_id,
  ['cinema', 'television', 'disc', 'stream'][1 + (hash(studio_id, n % 2) % 4)::integer] AS medium
FROM range({1500000}) r(n)
-- table keywords REPLICATION
SELECT n::integer AS id, word(n) AS name FROM range({60000}) r(n)
-- table tags HASH (film_id)
SELECT popular(n, 8, {1000000}) AS film_id, (pow({60000}, (hash(n % 3, film_id, n % 11) % 100003) / 100003) - 1)::integer AS keyword_id
FROM range({2500000}) r(n) ORDER BY film_id
-- table ratings HASH (film_id)
SELECT n::integer AS film_id, (3 + (hash(n) % 50) / 10 + CASE WHEN n < {20000} THEN 2 ELSE 0 END)::decimal(3, 1) AS score,
  ({2000000} // (n + 1) + hash(n, 1) % 20)::integer AS votes
FROM range({400000}) r(n)

-- case best-of-a-country
SELECT min(f.title), min(s.name), count(*) FROM films f, releases r, studios s, ratings g
WHERE r.film_id = f.id AND r.studio_id = s.id AND g.film_id = f.id AND s.country = 'fr' AND g.score > 8.5 AND r.medium = 'cinema'
-- case keyword-cast
SELECT min(p.name), min(f.title), count(*) FROM keywords k, tags t, films f, credits c, people p
WHERE k.id = t.keyword_id AND t.film_id = f.id AND c.film_id = f.id AND c.person_id = p.id
  AND k.name LIKE 'kamilo%' AND f.year > 2015 AND p.name LIKE 'ka%'
-- case voices
SELECT min(p.name), min(f.title), count(*) FROM credits c, people p, roles o, films f, releases r, studios s
WHERE c.person_id = p.id AND c.role_id = o.id AND c.film_id = f.id AND r.film_id = f.id AND r.studio_id = s.id
  AND c.note = '(voice)' AND o.name = 'actor' AND p.gender = 'f' AND s.country = 'jp' AND f.year BETWEEN 2000 AND 2010
-- case foreign-directors
SELECT s.country, count(*) FROM credits c, people p, roles o, releases r, studios s, films f, kinds d
WHERE c.person_id = p.id AND c.role_id = o.id AND r.film_id = c.film_id AND r.studio_id = s.id AND f.id = c.film_id AND f.kind_id = d.id
  AND o.name = 'director' AND p.country = 'de' AND s.country <> 'de' AND d.name = 'short' AND f.year < 1950
GROUP BY s.country ORDER BY s.country
-- case nine-tables
SELECT min(f.title), min(p.name), max(g.score), count(*)
FROM films f, kinds d, ratings g, tags t, keywords k, releases r, studios s, credits c, people p
WHERE f.kind_id = d.id AND g.film_id = f.id AND t.film_id = f.id AND t.keyword_id = k.id AND r.film_id = f.id AND r.studio_id = s.id
  AND c.film_id = f.id AND c.person_id = p.id AND d.name IN ('film', 'episode') AND g.votes BETWEEN 15 AND 200 AND g.score < 5
  AND k.name LIKE '%lomi%' AND s.name LIKE '%Television' AND s.country = 'us' AND p.country = 'us' AND c.note IS NULL
-- case pairs
SELECT count(*), count(DISTINCT a.person_id) FROM credits a, credits b, people p, people q, films f
WHERE a.film_id = b.film_id AND a.person_id = p.id AND b.person_id = q.id AND f.id = a.film_id
  AND a.role_id = 3 AND b.role_id = 5 AND p.country = 'it' AND q.country = 'it' AND f.year >= 2020
-- case two-keywords
SELECT count(*), min(f.title) FROM tags a, tags b, keywords j, keywords k, films f
WHERE a.film_id = b.film_id AND a.keyword_id = j.id AND b.keyword_id = k.id AND f.id = a.film_id
  AND j.name LIKE 'ka%' AND k.name LIKE '%lo' AND f.title LIKE '%mi%' AND f.id > {1000}
-- case busiest-people
SELECT p.id, p.name, count(*) AS n, avg(g.score) FROM people p JOIN credits c ON c.person_id = p.id JOIN ratings g ON g.film_id = c.film_id
GROUP BY p.id, p.name ORDER BY n DESC LIMIT 20
-- case fan-out
SELECT f.year, count(*) FROM films f JOIN tags t ON t.film_id = f.id JOIN releases r ON r.film_id = f.id
WHERE f.id > {1000} GROUP BY f.year ORDER BY f.year
-- case never-released
SELECT d.name, count(*), count(g.score) FROM films f JOIN kinds d ON d.id = f.kind_id LEFT JOIN ratings g ON g.film_id = f.id
WHERE NOT EXISTS (SELECT 1 FROM releases r WHERE r.film_id = f.id)
  AND EXISTS (SELECT 1 FROM credits c JOIN people p ON p.id = c.person_id WHERE c.film_id = f.id AND p.country = 'in')
GROUP BY d.name ORDER BY d.name
