-- Sorts, top-N and window functions. A sort is timed by storing its result.
-- include tables.sql

-- setup
CREATE TABLE texts AS SELECT id, 'customer-' || CAST(a AS VARCHAR) AS name, b % (${n} / 4) AS tiny FROM noise;

-- case sort_int
CREATE TEMPORARY TABLE result AS SELECT id, k FROM trades ORDER BY k, id;
-- check
SELECT id FROM result LIMIT 5 OFFSET 1000;
-- reset
DROP TABLE result;

-- case sort_double
CREATE TEMPORARY TABLE result AS SELECT id, price FROM trades ORDER BY price DESC, id;
-- check
SELECT id FROM result LIMIT 5 OFFSET 1000;
-- reset
DROP TABLE result;

-- case sort_multi
CREATE TEMPORARY TABLE result AS SELECT id, venue, sym, ts, qty FROM trades ORDER BY venue, sym DESC, ts, id;
-- check
SELECT id FROM result LIMIT 5 OFFSET 1000;
-- reset
DROP TABLE result;

-- case sort_text
CREATE TEMPORARY TABLE result AS SELECT id, name FROM texts ORDER BY name, id;
-- check
SELECT id FROM result LIMIT 5 OFFSET 1000;
-- reset
DROP TABLE result;

-- case top10
SELECT id, sym, k, k2, price, qty, amount, trader, venue FROM trades ORDER BY price DESC, id LIMIT 10;

-- case top_rev
SELECT id, k FROM trades ORDER BY id DESC LIMIT 100;

-- case top_text
SELECT id, name FROM texts ORDER BY name, id LIMIT 10;

-- case top_low
SELECT id FROM trades ORDER BY venue, k, id LIMIT 10;

-- case top_offset
SELECT id, k FROM trades ORDER BY k, id LIMIT 10 OFFSET 10000;

-- case top_group
SELECT SUM(id) FROM (SELECT id, ROW_NUMBER() OVER (PARTITION BY trader ORDER BY k DESC) AS r FROM trades) WHERE r <= 3;

-- case top_tiny
SELECT SUM(id) FROM (SELECT id, ROW_NUMBER() OVER (PARTITION BY tiny ORDER BY id DESC) AS r FROM texts) WHERE r = 1;

-- case rank
SELECT SUM(r), MAX(r) FROM (SELECT RANK() OVER (PARTITION BY venue ORDER BY price DESC) AS r FROM trades);

-- case rownum
SELECT SUM(r), MAX(r) FROM (SELECT ROW_NUMBER() OVER (ORDER BY k) AS r FROM trades);

-- case running
SELECT SUM(r), MAX(r) FROM (SELECT SUM(qty) OVER (PARTITION BY sym ORDER BY k, id ROWS UNBOUNDED PRECEDING) AS r FROM trades);

-- case running_sorted
SELECT SUM(r), MAX(r) FROM (SELECT SUM(price) OVER (ORDER BY id) AS r FROM trades);

-- case moving
SELECT SUM(r), MAX(r) FROM (SELECT AVG(price) OVER (PARTITION BY trader ORDER BY ts, id ROWS 10 PRECEDING) AS r FROM trades);

-- case moving_max
SELECT SUM(r), MAX(r) FROM (SELECT MAX(price) OVER (ORDER BY k, id ROWS 1000 PRECEDING) AS r FROM trades);

-- case range7
SELECT SUM(r), MAX(r) FROM (SELECT SUM(amount) OVER (PARTITION BY sym ORDER BY ts RANGE INTERVAL '7' DAY PRECEDING) AS r FROM trades);

-- case lag
SELECT SUM(r), MAX(r) FROM (SELECT ABS(k - LAG(k, 1, 0) OVER (PARTITION BY trader ORDER BY id)) AS r FROM trades);

-- case part
SELECT SUM(r), MAX(r) FROM (SELECT SUM(qty) OVER (PARTITION BY sym) AS r FROM trades);

-- case whole
SELECT SUM(r), MAX(r) FROM (SELECT SUM(qty) OVER () AS r FROM trades);

-- case median
SELECT SUM(r), MAX(r) FROM (SELECT MEDIAN(price) OVER (ORDER BY id ROWS 100 PRECEDING) AS r FROM trades);

-- case distinct
SELECT SUM(r), MAX(r) FROM (SELECT COUNT(DISTINCT trader) OVER (ORDER BY id ROWS 1000 PRECEDING) AS r FROM trades);

-- case fill
SELECT SUM(r), MAX(r) FROM (SELECT LAST_VALUE(qty IGNORE NULLS) OVER (PARTITION BY sym ORDER BY id) AS r FROM trades);

-- case tiny
SELECT SUM(r), MAX(r) FROM (SELECT SUM(id) OVER (PARTITION BY tiny ORDER BY id) AS r FROM texts);
