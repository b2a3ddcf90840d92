-- The cases that ScalingBenchmark draws, beside interval_sum.
-- include range-aggregates.sql

-- case equi_join
SELECT COUNT(*), SUM((t.qty + a.weight) % 7) FROM trades t JOIN alerts a ON t.k % ${n} + 1 = a.id;

-- case group_by
SELECT COUNT(*), SUM(total % 1009), MAX(top) FROM (
  SELECT k % (${n} / 10) AS g, SUM(qty) AS total, MAX(price) AS top FROM trades GROUP BY 1) q;
