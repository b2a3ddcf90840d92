-- A quant's look at execution quality: the spread paid, and where the price went afterwards.
-- Run this from the project's root: ./rangefold docs/examples/quant.sql

-- Made-up data: 200,000 quotes and 20,000 fills in four symbols over one trading day.
CREATE TABLE quotes AS
SELECT 'S' || (i % 4) AS sym, TIMESTAMP '2026-03-02 09:30:00' + i * INTERVAL '0.117' SECOND AS ts,
       100 + SIN(i / 3000e0 + i % 4) + i * 7919 % 10 / 500e0 AS mid
FROM generate_series(1::BIGINT, 200000) AS g(i);
CREATE TABLE fills AS
SELECT i AS id, 'S' || (i % 4) AS sym, TIMESTAMP '2026-03-02 09:30:00' + i * INTERVAL '1.17' SECOND AS ts,
       side, 100.01 + SIN(i / 300e0 + i % 4) + side * 0.02 AS px
FROM (SELECT i, CASE WHEN i * i % 7 < 3 THEN 1 ELSE -1 END AS side FROM generate_series(1::BIGINT, 20000) AS g(i)) AS f;

-- What did the fills pay against the latest quote, if that was at most a second old?
SELECT f.sym, COUNT(q.mid) AS quoted, ROUND(AVG(10000 * f.side * (f.px - q.mid) / q.mid), 2) AS paid_bps
FROM fills f
ASOF LEFT JOIN quotes q ON q.sym = f.sym AND f.ts >= q.ts AND f.ts - q.ts <= INTERVAL '1' SECOND
GROUP BY f.sym ORDER BY f.sym;

-- What was the mean markout over each horizon?
SELECT h.minutes, ROUND(10000 * AVG(f.side * (q.mid - f.px) / f.px), 2) AS markout_bps
FROM fills f CROSS JOIN (VALUES (1), (10), (60)) AS h(minutes)
JOIN quotes q ON q.sym = f.sym AND q.ts > f.ts AND q.ts <= f.ts + h.minutes * INTERVAL '1' MINUTE
GROUP BY h.minutes ORDER BY h.minutes;

-- What did the half hour before each of the last fills look like?
SELECT f.id, ROUND(FIRST(q.mid ORDER BY q.ts), 3) AS opening, ROUND(MAX(q.mid), 3) AS high, ROUND(MIN(q.mid), 3) AS low,
       ROUND(LAST(q.mid ORDER BY q.ts), 3) AS closing, ROUND(QUANTILE_CONT(q.mid, 0.95), 3) AS p95
FROM fills f JOIN quotes q ON q.sym = f.sym AND q.ts >= f.ts - INTERVAL '30' MINUTE AND q.ts < f.ts
GROUP BY f.id ORDER BY f.id DESC LIMIT 5;
