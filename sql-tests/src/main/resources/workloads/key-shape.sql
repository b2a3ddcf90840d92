-- The three joins of key-shapes.sql, on the column ${key} of the tables ${left} and ${right}.
-- Neighbouring keys are about four times ${unit} apart.

-- case equi_${shape}
SELECT COUNT(*), SUM((l.x + r.x) % 7) FROM ${left} l JOIN ${right} r ON l.${key} = r.${key};

-- case band_${shape}
SELECT COUNT(*), SUM((l.x + r.x) % 7)
FROM ${left} l JOIN ${right} r ON r.${key} >= l.${key} AND r.${key} < l.${key} + 8 * ${unit};
-- rewrite
SELECT COUNT(*), SUM((l.x + r.x) % 7)
FROM (SELECT *, ${key} // (8 * ${unit}) + step AS bin FROM ${left}, (VALUES (0), (1)) s(step)) l
JOIN ${right} r ON r.${key} // (8 * ${unit}) = l.bin AND r.${key} >= l.${key} AND r.${key} < l.${key} + 8 * ${unit};

-- case aggregate_${shape}
SELECT COUNT(*), SUM((total + id) % 1009) FROM (
  SELECT l.id, SUM(r.x) AS total
  FROM ${left} l JOIN ${right} r ON r.${key} BETWEEN l.${key} AND l.${key} + ${n} / 25 * ${unit} GROUP BY l.id) q;
-- rewrite
WITH p AS MATERIALIZED (
  SELECT k, (SUM(s) OVER w)::BIGINT AS s, (SUM(c) OVER w)::BIGINT AS c
  FROM (SELECT ${key} AS k, SUM(x)::BIGINT AS s, COUNT(*) AS c FROM ${right} GROUP BY 1)
  WINDOW w AS (ORDER BY k ROWS UNBOUNDED PRECEDING))
SELECT COUNT(*), SUM((high.s - COALESCE(low.s, 0) + l.id) % 1009)
FROM ${left} l ASOF JOIN p high ON l.${key} + ${n} / 25 * ${unit} >= high.k ASOF LEFT JOIN p low ON l.${key} > low.k
WHERE high.c > COALESCE(low.c, 0);
