-- GROUP BY from one group to a group for each row. Columns are named for how many values they have.

-- setup
CREATE TABLE t AS
SELECT id, x AS big, x * 4000000007 AS huge, CAST(x % 100 AS INTEGER) AS k100, CAST(x % 101 AS INTEGER) AS k101,
       x % 1000000 AS k1m, (x % 100000) * 1000003 AS s100k, (x % 1000000) * 1000003 AS s1m, (id - id % 4) * 4 AS clustered,
       'f' || CAST(x % 3 AS VARCHAR) AS f, 's' || CAST(x % 2 AS VARCHAR) AS s,
       'id' || CAST(x % 10000 AS VARCHAR) AS t10k, 'customer#' || CAST(x % 1000000 AS VARCHAR) AS t1m,
       CAST(x % 53 AS INTEGER) AS q, CAST((x % 100003) * 0.01 AS DECIMAL(12, 2)) AS d,
       CAST((x % 11) * 0.01 AS DECIMAL(12, 2)) AS e, CAST(x % 1000003 AS DOUBLE PRECISION) / 997 AS p
FROM (SELECT id, (y * y + 12345) % 2147483647 AS x
      FROM (SELECT CAST(i AS BIGINT) AS id, (CAST(i AS BIGINT) * 48271 + ${seed} * 7919) % 2147483647 AS y
            FROM generate_series(1, ${n}) AS g(i)) a) b;

-- case no_keys
SELECT COUNT(*), SUM(q), SUM(d), AVG(p), MIN(p), MAX(big) FROM t;

-- case few_text_keys
SELECT f, s, SUM(q), SUM(d), SUM(big), SUM(k1m), AVG(q), AVG(d), AVG(e), COUNT(*) FROM t GROUP BY f, s ORDER BY f, s;

-- case hundred_groups
SELECT k100, SUM(q), AVG(p), MAX(d) FROM t GROUP BY k100 ORDER BY 1;

-- case two_small_keys
SELECT COUNT(*), SUM(a % 7) FROM (SELECT k100, k101, SUM(q) AS a FROM t GROUP BY k100, k101) z;

-- case dense_million
SELECT COUNT(*), SUM(a % 7) FROM (SELECT k1m, SUM(q) AS a FROM t GROUP BY k1m) z;

-- case sparse_100k
SELECT COUNT(*), SUM(a % 7) FROM (SELECT s100k, SUM(q) AS a FROM t GROUP BY s100k) z;

-- case sparse_million
SELECT COUNT(*), SUM(a % 7) FROM (SELECT s1m, SUM(q) AS a FROM t GROUP BY s1m) z;

-- case clustered
SELECT COUNT(*), SUM(a % 7) FROM (SELECT clustered, SUM(q) AS a FROM t GROUP BY clustered) z;

-- case all_keys_distinct
SELECT COUNT(*), SUM(a % 7), MAX(c) FROM (SELECT huge, SUM(q) AS a, COUNT(*) AS c FROM t GROUP BY huge) z;

-- case text_10k
SELECT COUNT(*), SUM(a % 7) FROM (SELECT t10k, SUM(q) AS a FROM t GROUP BY t10k) z;

-- case text_million
SELECT COUNT(*), SUM(a % 7) FROM (SELECT t1m, SUM(q) AS a FROM t GROUP BY t1m) z;

-- case four_keys
SELECT COUNT(*), SUM(a % 7) FROM (SELECT t10k, f, k100, big, SUM(q) AS a FROM t GROUP BY t10k, f, k100, big) z;

-- case count_distinct
SELECT COUNT(DISTINCT big) FROM t;

-- case two_distincts
SELECT k100, COUNT(DISTINCT s100k), COUNT(DISTINCT k101), SUM(q) FROM t GROUP BY k100 ORDER BY 1;

-- case grouped_median
SELECT COUNT(*), SUM(m), SUM(v) FROM (SELECT k100, k101, MEDIAN(p) AS m, STDDEV(p) AS v FROM t GROUP BY k100, k101) z;

-- case one_median
SELECT MEDIAN(p) FROM t;

-- case statistics
SELECT k100, STDDEV(p), CORR(p, k101) FROM t GROUP BY k100 ORDER BY 1;

-- case filtered
SELECT k100, SUM(q) FILTER (WHERE p > 500), COUNT(*) FILTER (WHERE q < 10) FROM t GROUP BY k100 ORDER BY 1;

-- case text_extremes
SELECT k100, MIN(t1m), MAX(t10k), ARG_MAX(huge, big) FROM t GROUP BY k100 ORDER BY 1;

-- case rollup
SELECT COUNT(*), SUM(a % 7) FROM (SELECT f, k100, k101, SUM(q) AS a FROM t GROUP BY ROLLUP(f, k100, k101)) z;

-- case except
SELECT COUNT(*) FROM (SELECT s1m FROM t EXCEPT SELECT s100k FROM t) z;
