-- Work on generated rows that are never stored. Run it in a small heap and in a large one.

-- setup
CREATE VIEW noise AS
SELECT id, (x * x + 1) % 2147483647 AS a, (x + 977) * (x + 31) % 2147483629 AS b
FROM (SELECT id, (id * 48271 + ${seed}) % 2147483647 AS x FROM generate_series(1::BIGINT, ${n}) AS g(id));
CREATE VIEW points AS SELECT id, a % 1000000000 AS k, b % 1000 AS v FROM noise;
CREATE VIEW spans AS SELECT id, b % 1000000000 AS lo, b % 1000000000 + a % 20000000 AS hi, a % 1000 AS w FROM noise;

-- case sort
SELECT k, id FROM points ORDER BY k, id OFFSET ${n} - 3;

-- case group_by
SELECT COUNT(*), SUM(total % 1009) FROM (SELECT k * 100000000 + id AS key, SUM(v) AS total FROM points GROUP BY 1);

-- case window
SELECT SUM(total % 1009) FROM (SELECT SUM(v) OVER (PARTITION BY id % 1000 ORDER BY k, id) AS total FROM points);

-- case equi_join
SELECT COUNT(*), SUM((p.v + s.w) % 7) FROM points p JOIN spans s ON p.k = s.lo;

-- case forward
SELECT COUNT(*), SUM((total + id) % 1009) FROM (
  SELECT s.id, SUM(p.v) AS total FROM spans s JOIN points p ON p.k BETWEEN s.lo AND s.hi GROUP BY s.id);

-- case suffix
SELECT COUNT(*), SUM((total + id) % 1009) FROM (
  SELECT s.id, SUM(p.v) AS total FROM spans s JOIN points p ON p.k > s.lo GROUP BY s.id);

-- case reverse
SELECT COUNT(*), SUM((total + id) % 1009) FROM (
  SELECT p.id, SUM(s.w) AS total FROM spans s JOIN points p ON p.k BETWEEN s.lo AND s.hi GROUP BY p.id);
