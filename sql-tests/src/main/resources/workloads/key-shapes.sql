-- An equi-join, a band join and a range aggregate on keys of awkward shapes, and on sides of unequal size.
-- Run it with peer=rewrite: as written, DuckDB visits every pair of the aggregates.
-- include noise.sql

-- setup
-- A hot key of one side meets a single row of the other, so that the pairs stay near 2 * n.
CREATE TABLE lefts AS
SELECT id, b % 1000 AS x, a % (4 * ${n}) AS shuffled, 4 * id + a % 2 AS sorted, 4 * (${n} - id) + a % 2 AS reversed,
       CASE WHEN id = 1 THEN -100 WHEN id % 100 = 0 THEN a % ${n} ELSE -200 END AS constant,
       ${n} / (id * 15485863 % ${n} + 1) AS skewed,
       (a % (4 * ${n}) - 2 * ${n}) * (4000000000000000000 / ${n}) AS wide
FROM noise;
CREATE TABLE rights AS
SELECT id, d % 1000 AS x, c % (4 * ${n}) AS shuffled, 4 * id + c % 2 AS sorted, 4 * (${n} - id) + c % 2 AS reversed,
       CASE WHEN id = 1 THEN -200 WHEN id % 100 = 0 THEN c % ${n} ELSE -100 END AS constant,
       ${n} + 1 - ${n} / (id * 32452843 % ${n} + 1) AS skewed,
       (c % (4 * ${n}) - 2 * ${n}) * (4000000000000000000 / ${n}) AS wide
FROM noise;
CREATE TABLE few_lefts AS SELECT * FROM lefts WHERE id % 1000 = 0;
CREATE TABLE few_rights AS SELECT * FROM rights WHERE id % 1000 = 0;
CREATE TABLE pages AS
SELECT b % 1000 AS x, 'https://shop.example/catalogue/section/subsection/item-' || CAST(id AS VARCHAR) AS address
FROM noise WHERE id <= ${n} / 4;
CREATE TABLE visits AS
SELECT d % 1000 AS x, 'https://shop.example/catalogue/section/subsection/item-' || CAST(a % (${n} / 4) AS VARCHAR) AS address
FROM noise WHERE id <= ${n} / 4;

-- include key-shape.sql shape=sorted key=sorted left=lefts right=rights unit=1
-- include key-shape.sql shape=reversed key=reversed left=lefts right=rights unit=1
-- include key-shape.sql shape=nearly_constant key=constant left=lefts right=rights unit=1
-- include key-shape.sql shape=skewed key=skewed left=lefts right=rights unit=1
-- include key-shape.sql shape=wide key=wide left=lefts right=rights unit=(4000000000000000000/${n})
-- include key-shape.sql shape=1_to_1000 key=shuffled left=few_lefts right=rights unit=1
-- include key-shape.sql shape=1000_to_1 key=shuffled left=lefts right=few_rights unit=1

-- case equi_long_text
SELECT COUNT(*), SUM((v.x + p.x) % 7) FROM visits v JOIN pages p ON v.address = p.address;
