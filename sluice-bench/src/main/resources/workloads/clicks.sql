-- One wide table of page views, in the manner of ClickBench: strings, distinct counts and top-N.
-- Rows are in the order of time. Sites, pages, users and phrases follow power laws.

-- table views HASH (user_id)
SELECT (hash(n, 1) >> 1)::bigint AS view_id,
  TIMESTAMP '2025-03-01' + to_seconds(n * 2678400 // {5000000} + (hash(n, 2) % 60)::bigint) AS viewed_at,
  DATE '2025-03-01' + (n * 31 // {5000000})::integer AS day,
  (hash(person) >> 1)::bigint AS user_id,
  (hash(person, 1) % 4000000000)::bigint AS address,
  pow(3000, (hash(person, 2) % 10000) / 10000)::integer AS region,
  [1920, 1920, 1366, 1536, 390, 414, 360, 1280, 2560, 768][1 + (hash(person, 3) % 10)::integer]::smallint AS width,
  (hash(person, 4) % 40)::smallint AS browser,
  hash(person, 5) % 3 = 0 AS is_mobile,
  CASE WHEN hash(person, 5) % 12 = 0 THEN 'Phone ' || pow(150, (hash(person, 6) % 1000) / 1000)::integer ELSE '' END AS phone,
  site,
  'https://' || host || '/' || word(page) || '/' || word(page // 7) || '?id=' || page AS url,
  (hash(site, page) >> 1)::bigint AS url_hash,
  upper(word(page)[1]) || word(page)[2:] || ' ' || word(page // 7) || ' and ' || word(page + site) || ' – ' || host AS title,
  CASE WHEN hash(n, 3) % 5 < 2 THEN ''
    ELSE 'http://www.' || word(source) || '.example/' || word(hash(n, 4) % (source + 20)) END AS referrer,
  CASE WHEN hash(n, 5) % 7 = 0 THEN word(phrase) || ' ' || word(phrase // 3) || ' ' || word(phrase // 50) ELSE '' END AS phrase,
  CASE WHEN hash(n, 5) % 7 = 0 THEN 1 + pow(30, (hash(n, 6) % 1000) / 1000)::integer ELSE 0 END::smallint AS engine,
  CASE WHEN hash(n, 7) % 150 = 0 THEN 1 + hash(n, 8) % 20 ELSE 0 END::smallint AS campaign,
  (hash(n, 9) % 10 = 0)::smallint AS is_refresh,
  pow(20000, (hash(n, 10) % 10000) / 10000)::integer AS load_ms,
  CASE WHEN hash(n, 11) % 50 = 0 THEN ((hash(n, 12) % 50000) / 100)::decimal(10, 2) END AS spent
FROM (SELECT *, word(site) || '.example' AS host FROM (
  SELECT n, pow((hash(n // 4, 13) % 1000003) / 1000003, 2) * {1500000} // 1 AS rough, rough::bigint AS person,
    pow(5000, (hash(n // 4, 14) % 100003) / 100003)::integer AS site,
    pow(20000, (hash(n, 15) % 100003) / 100003)::integer AS page,
    pow(50000, (hash(n, 16) % 100003) / 100003)::integer AS source,
    pow({3000000}, (hash(n, 17) % 1000003) / 1000003)::integer AS phrase
  FROM range({5000000}) r(n)))

-- case count-filter
SELECT count(*) FROM views WHERE campaign <> 0
-- case totals
SELECT sum(campaign), count(*), avg(width), min(day), max(day) FROM views
-- case wide-average
SELECT avg(user_id) FROM views
-- case distinct-users
SELECT count(DISTINCT user_id) FROM views
-- case distinct-phrases
SELECT count(DISTINCT phrase) FROM views
-- case campaigns
SELECT campaign, count(*) AS c FROM views WHERE campaign <> 0 GROUP BY campaign ORDER BY c DESC
-- case region-users
SELECT region, count(DISTINCT user_id) AS u FROM views GROUP BY region ORDER BY u DESC LIMIT 10
-- case region-mixed
SELECT region, sum(campaign), count(*) AS c, avg(width), count(DISTINCT user_id) FROM views GROUP BY region ORDER BY c DESC LIMIT 10
-- case phone-users
SELECT browser, phone, count(DISTINCT user_id) AS u FROM views WHERE phone <> '' GROUP BY browser, phone ORDER BY u DESC LIMIT 10
-- case top-phrases
SELECT phrase, count(*) AS c FROM views WHERE phrase <> '' GROUP BY phrase ORDER BY c DESC LIMIT 10
-- case phrase-users
SELECT phrase, count(DISTINCT user_id) AS u FROM views WHERE phrase <> '' GROUP BY phrase ORDER BY u DESC LIMIT 10
-- case top-users
SELECT user_id, count(*) AS c FROM views GROUP BY user_id ORDER BY c DESC LIMIT 10
-- case user-minutes
SELECT user_id, extract(minute FROM viewed_at) AS m, phrase, count(*) AS c FROM views GROUP BY user_id, m, phrase ORDER BY c DESC LIMIT 10
-- case one-user
SELECT count(*), max(url) FROM views WHERE user_id = (SELECT min(user_id) FROM views WHERE day = DATE '2025-03-02')
-- case url-like
SELECT count(*) FROM views WHERE url LIKE '%kamilo%'
-- case title-like
SELECT phrase, min(url), min(title), count(*) AS c, count(DISTINCT user_id) FROM views
WHERE title LIKE '%Kami%' AND url NOT LIKE '%lo.example%' AND phrase <> '' GROUP BY phrase ORDER BY c DESC LIMIT 10
-- case first-rows
SELECT * FROM views WHERE url LIKE '%kami%' ORDER BY viewed_at, view_id LIMIT 10
-- case first-phrases
SELECT phrase FROM views WHERE phrase <> '' ORDER BY phrase LIMIT 10
-- case url-lengths
SELECT site, avg(length(url)) AS l, count(*) FROM views GROUP BY site HAVING count(*) > {5000} ORDER BY l DESC LIMIT 25
-- case referrer-hosts
SELECT regexp_replace(referrer, '^https?://(?:www\.)?([^/]+)/.*$', '\1') AS host, avg(length(referrer)), count(*) AS c, min(referrer)
FROM views WHERE referrer <> '' GROUP BY host ORDER BY c DESC LIMIT 25
-- case many-sums
SELECT sum(width), sum(width + 1), sum(width + 2), sum(width * 2), sum(load_ms), sum(load_ms + width), sum(browser), sum(engine),
  max(load_ms), min(width), sum(is_refresh), sum(spent) FROM views
-- case unique-groups
SELECT view_id, address, count(*) AS c, sum(is_refresh), avg(width) FROM views GROUP BY view_id, address ORDER BY c DESC, view_id LIMIT 10
-- case top-urls
SELECT url, count(*) AS c FROM views GROUP BY url ORDER BY c DESC LIMIT 10
-- case derived-keys
SELECT address, address - 1, address - 2, count(*) AS c FROM views GROUP BY address, address - 1, address - 2 ORDER BY c DESC LIMIT 10
-- case site-titles
SELECT title, count(*) AS c FROM views WHERE site = 2 AND day BETWEEN DATE '2025-03-05' AND DATE '2025-03-20' AND is_refresh = 0
GROUP BY title ORDER BY c DESC LIMIT 10
-- case site-sources
SELECT engine, CASE WHEN engine = 0 AND campaign = 0 THEN referrer ELSE '' END AS source, url, count(*) AS c FROM views
WHERE site = 2 AND is_refresh = 0 GROUP BY engine, source, url ORDER BY c DESC LIMIT 10
-- case site-minutes
SELECT date_trunc('minute', viewed_at) AS m, count(*) FROM views WHERE site = 3 AND day IN (DATE '2025-03-14', DATE '2025-03-15')
GROUP BY m ORDER BY m LIMIT 10
