-- Joins on skewed, sparse and two-column keys, outer joins and wide payloads.
-- include tables.sql

-- setup
CREATE TABLE facts AS
SELECT id, a % ${n} + 1 AS ref, (a % ${n} + 1) * 1000000007 AS sparse_ref, b % 1000 AS x,
       CAST(${n} / (c % ${n} + 1) AS BIGINT) AS skewed, c % (${n} / 100) AS store, d % 100 AS day,
       'name-' || CAST(a % ${n} + 1 AS VARCHAR) AS name
FROM noise;
CREATE TABLE things AS
SELECT id, id * 1000000007 AS sparse_id, (id - 1) / 100 AS store, (id - 1) % 100 AS day, 'name-' || CAST(id AS VARCHAR) AS name,
       a % 1000 AS p, b % 1000 AS q, c % 1000 AS r, d % 1000 AS s, a / 7e0 AS t, b / 7e0 AS u,
       CAST(c % 10000 AS DECIMAL(12, 2)) AS v, 'note-' || CAST(d AS VARCHAR) AS note
FROM noise;
CREATE TABLE some_things AS SELECT * FROM things WHERE p < 500;
CREATE TABLE hot AS SELECT id, CASE WHEN id <= ${n} / 100 THEN 0 ELSE id END AS k, a % 1000 AS x FROM noise;
CREATE TABLE few_hot AS SELECT id, CASE WHEN id <= 2000 THEN 0 ELSE id END AS k, b % 1000 AS x FROM noise WHERE id <= ${n} / 2;

-- case skewed_probe
SELECT COUNT(*), SUM((f.x + t.p) % 7) FROM facts f JOIN things t ON f.skewed = t.id;

-- case hot_key
SELECT COUNT(*), SUM((a.x + b.x) % 7) FROM hot a JOIN few_hot b ON a.k = b.k;

-- case sparse_key
SELECT COUNT(*), SUM((f.x + t.p) % 7) FROM facts f JOIN things t ON f.sparse_ref = t.sparse_id;

-- case two_column_key
SELECT COUNT(*), SUM((f.x + t.p) % 7) FROM facts f JOIN things t ON f.store = t.store AND f.day = t.day;

-- case unique_text_key
SELECT COUNT(*), SUM((f.x + t.p) % 7) FROM facts f JOIN things t ON f.name = t.name;

-- case left_outer
SELECT COUNT(*), SUM((f.x + COALESCE(t.p, 3)) % 7) FROM facts f LEFT JOIN some_things t ON f.ref = t.id;

-- case full_outer
SELECT COUNT(*), SUM((COALESCE(f.x, 1) + COALESCE(t.p, 3)) % 7) FROM facts f FULL JOIN some_things t ON f.ref = t.id;

-- case wide_payload
SELECT SUM((f.x + t.p + t.q + t.r + t.s) % 7), MAX(t.t + t.u + f.x), SUM(t.v * f.x), MAX(CHAR_LENGTH(t.note) + f.x)
FROM facts f JOIN things t ON f.ref = t.id;

-- case not_in
SELECT COUNT(*), SUM(x) FROM facts WHERE ref NOT IN (SELECT id FROM some_things);

-- case point_in_interval
SELECT COUNT(*), SUM((a.weight + t.id) % 7)
FROM (SELECT weight, lo, CASE WHEN id <= 3 THEN lo + 500000000 ELSE lo + hi % 5000 END AS hi FROM alerts) a
JOIN trades t ON t.k >= a.lo AND t.k < a.hi;
