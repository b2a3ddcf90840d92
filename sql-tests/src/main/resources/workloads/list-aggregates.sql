-- Aggregates that give lists and maps. Columns are named for how many values they have.

-- setup
CREATE TABLE t AS
SELECT id, x AS big, CAST(x % 100 AS INTEGER) AS k100, x % 100000 AS k100k, x % 1000000 AS k1m, id - id % 4 AS clustered,
       'id' || CAST(x % 10000 AS VARCHAR) AS t10k, CAST(x % 53 AS INTEGER) AS q,
       CAST(x % 1000003 AS DOUBLE PRECISION) / 997 AS p
FROM (SELECT id, (y * y + 12345) % 2147483647 AS x
      FROM (SELECT CAST(i AS BIGINT) AS id, (CAST(i AS BIGINT) * 48271 + ${seed} * 7919) % 2147483647 AS y
            FROM generate_series(1, ${n}) AS g(i)) a) b;

-- case array_agg_100
SELECT COUNT(*), SUM(len(l)) FROM (SELECT k100, array_agg(big) AS l FROM t GROUP BY k100) z;

-- case array_agg_1000
SELECT COUNT(*), SUM(len(l)) FROM (SELECT big % 1000, array_agg(p) AS l FROM t GROUP BY 1) z;

-- case array_agg_100k
SELECT COUNT(*), SUM(len(l)) FROM (SELECT k100k, array_agg(big) AS l FROM t GROUP BY k100k) z;

-- case array_agg_million
SELECT COUNT(*), SUM(len(l)) FROM (SELECT k1m, array_agg(p) AS l FROM t GROUP BY k1m) z;

-- case array_agg_clustered
SELECT COUNT(*), SUM(len(l)) FROM (SELECT clustered, array_agg(q) AS l FROM t GROUP BY clustered) z;

-- case array_agg_text
SELECT COUNT(*), SUM(len(l)) FROM (SELECT k100k, array_agg(t10k) AS l FROM t GROUP BY k100k) z;

-- case array_agg_text_key
SELECT COUNT(*), SUM(len(l)) FROM (SELECT t10k, array_agg(big) AS l FROM t GROUP BY t10k) z;

-- case array_agg_ordered
SELECT COUNT(*), SUM(l[1]) FROM (SELECT k100k, array_agg(q ORDER BY id DESC) AS l FROM t GROUP BY k100k) z;

-- case array_agg_distinct
SELECT COUNT(*), SUM(len(l)) FROM (SELECT k100k, array_agg(DISTINCT q) AS l FROM t GROUP BY k100k) z;

-- case histogram
SELECT COUNT(*), SUM(h[7]) FROM (SELECT t10k, histogram(q) AS h FROM t GROUP BY t10k) z;

-- case greatest_three
SELECT max(big, 3)[3] FROM t;

-- case latest_three
SELECT COUNT(*), SUM(l[1]) FROM (SELECT k100k, max_by(q, id, 3) AS l FROM t GROUP BY k100k) z;

-- case quartiles
SELECT COUNT(*), SUM(l[3] - l[1]) FROM (SELECT k100, quantile_disc(big, [0.25, 0.5, 0.75]) AS l FROM t GROUP BY k100) z;
