-- Range aggregates from several fields, spelt as people in them would, on other types and skews.
-- include tables.sql

-- setup
CREATE TABLE subscriptions AS
SELECT id, 'plan-' || CAST(a % 4 AS VARCHAR) AS plan, DATE '2020-01-01' + CAST(b % 2000 AS INTEGER) AS started,
       CASE WHEN c % 3 > 0 THEN DATE '2020-01-01' + CAST(b % 2000 + d % 700 AS INTEGER) END AS ended,
       CAST(d % 9000 * 0.01 AS DECIMAL(8, 2)) AS fee
FROM noise;
CREATE TABLE days AS SELECT DATE '2020-01-01' + CAST(i AS INTEGER) AS d FROM generate_series(0, 1999) AS g(i);
CREATE TABLE payments AS
SELECT id, 'card-' || CAST(${n} / (a % ${n} + 20) AS VARCHAR) AS card,
       TIMESTAMP '2026-01-01 00:00:00' + (b % 7776000) * INTERVAL '1' SECOND AS paid, CAST(c % 50000 * 0.01 AS DECIMAL(10, 2)) AS amount
FROM noise;
CREATE TABLE stays AS
SELECT id, CAST(a % 30 AS SMALLINT) AS ward, TIMESTAMP '2026-01-01 00:00:00' + (b % 525600) * INTERVAL '1' MINUTE AS admitted,
       TIMESTAMP '2026-01-01 00:00:00' + (b % 525600 + c % 20000) * INTERVAL '1' MINUTE AS discharged
FROM noise;
CREATE TABLE reads AS
SELECT id, 'chr' || CAST(LEAST(a % 22, b % 22) + 1 AS VARCHAR) AS chrom, CAST(c % 5000000 AS INTEGER) AS first_base,
       CAST(c % 5000000 + 100 + d % 9000 AS INTEGER) AS last_base, CAST(d % 60 AS INTEGER) AS quality
FROM noise;
CREATE TABLE genes AS
SELECT id, 'chr' || CAST(a % 22 + 1 AS VARCHAR) AS chrom, CAST(d % 5000000 AS INTEGER) AS first_base,
       CAST(d % 5000000 + b % 200000 AS INTEGER) AS last_base
FROM noise WHERE id % 5 = 0;
CREATE TABLE stars AS SELECT id, SQRT(a % 1000000) / 50 AS magnitude, b % 100000 / 1e4 AS colour FROM noise;
CREATE TABLE homes AS
SELECT id, CAST(a % 40 AS INTEGER) AS town, CAST(30 + b % 170 AS INTEGER) AS area, DATE '2020-01-01' + CAST(c % 2000 AS INTEGER) AS sold,
       100000 + d % 900000 AS price
FROM noise;
CREATE TABLE visits AS SELECT a % 20000 AS visitor, DATE '2020-01-01' + CAST(LEAST(b % 2000, c % 2000) AS INTEGER) AS d FROM noise;
CREATE TABLE runners AS SELECT id, CAST(18 + a % 60 AS INTEGER) AS age, CAST(7200 + b % 1000000 * 0.01 AS DECIMAL(8, 2)) AS seconds FROM noise WHERE id % 4 = 0;

-- case monthly_revenue
SELECT COUNT(*), SUM(active % 1009), SUM(revenue % 1009) FROM (
  SELECT d, plan, COUNT(*) AS active, SUM(fee) AS revenue
  FROM days JOIN subscriptions ON started <= d AND (ended > d OR ended IS NULL) GROUP BY d, plan) q;

-- case card_features
SELECT COUNT(*), SUM((day + week + id) % 1009), SUM(spent % 1009) FROM (
  SELECT p.id, COUNT(*) FILTER (WHERE e.paid > p.paid - INTERVAL '1' DAY) AS day,
         SUM(CASE WHEN e.paid > p.paid - INTERVAL '7' DAY THEN 1 ELSE 0 END) AS week, SUM(e.amount) AS spent
  FROM payments p JOIN payments e ON e.card = p.card AND e.paid < p.paid AND e.paid > p.paid - INTERVAL '30' DAY GROUP BY p.id) q;

-- case ward_occupancy
SELECT COUNT(*), SUM((beds + id) % 1009) FROM (
  SELECT s.id, (SELECT COUNT(*) FROM stays o WHERE o.ward = s.ward AND o.admitted <= s.admitted AND o.discharged > s.admitted) AS beds
  FROM stays s) q;

-- case gene_coverage
SELECT COUNT(*), SUM((n + id) % 1009), SUM(quality) FROM (
  SELECT g.id, COUNT(r.id) AS n, AVG(r.quality) AS quality
  FROM genes g LEFT JOIN reads r ON r.chrom = g.chrom AND r.first_base <= g.last_base AND r.last_base >= g.first_base GROUP BY g.id) q;

-- case similar_stars
SELECT COUNT(*), SUM(spread) FROM (
  SELECT s.id, STDDEV_SAMP(o.colour) AS spread
  FROM (SELECT * FROM stars WHERE id % 20 = 0) s, stars o WHERE ABS(s.magnitude - o.magnitude) <= 0.05 GROUP BY s.id) q;

-- case comparable_sales
SELECT COUNT(*), SUM(mean) FROM (
  SELECT h.id, AVG(c.price) AS mean
  FROM homes h JOIN homes c ON c.town = h.town AND c.area BETWEEN h.area - 20 AND h.area + 20 AND c.sold BETWEEN h.sold - 365 AND h.sold - 1
  GROUP BY h.id) q;

-- case monthly_actives
SELECT COUNT(*), SUM(actives % 1009) FROM (
  SELECT days.d, COUNT(DISTINCT visitor) AS actives FROM days LEFT JOIN visits v ON v.d BETWEEN days.d - 29 AND days.d GROUP BY days.d) q;

-- case older_and_faster
SELECT COUNT(*), SUM((n + id) % 1009), SUM(best) FROM (
  SELECT r.id, COUNT(*) AS n, MIN(o.seconds - r.seconds) AS best
  FROM runners r JOIN runners o ON o.age > r.age AND o.seconds < r.seconds GROUP BY r.id) q;
