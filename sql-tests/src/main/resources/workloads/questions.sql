-- Forty questions of a fraud analyst, a quant, a genomicist and a subscription analyst, each as it
-- first came to mind. The outer SELECT of each case is a checksum.
-- include noise.sql

-- setup
CREATE TABLE txn AS
SELECT id, a % 50 AS account, b % 200 AS merchant, 'dev-' || CAST(c % 3000 AS VARCHAR) AS device, 'c' || CAST(d % 30 AS VARCHAR) AS country,
       TIMESTAMP '2026-01-01 00:00:00' + ((id * 7919) % ${n} * 7776000 / ${n}) * INTERVAL '1' SECOND AS ts,
       CAST((c % 100000) * 0.01 AS DECIMAL(12, 2)) AS amount, d % 13 = 0 AS declined FROM noise;
CREATE TABLE login AS
SELECT id, b % 50 AS account, 'ip-' || CAST(a % 5000 AS VARCHAR) AS ip, c % 7 > 0 AS ok,
       TIMESTAMP '2026-01-01 00:00:00' + ((id * 104729) % ${n} * 7776000 / ${n}) * INTERVAL '1' SECOND AS ts FROM noise;
CREATE TABLE fills AS
SELECT id, 's' || CAST(a % 20 AS VARCHAR) AS sym, make_timestamp(1767225600000000 + b % 11700 * 2000000 + id) AS ts,
       100 + CAST(c % 10007 AS DOUBLE) / 1000 AS px, 1 + d % 500 AS qty, 1 - 2 * (c % 2) AS side FROM noise;
CREATE TABLE quotes AS
SELECT id, 's' || CAST(d % 20 AS VARCHAR) AS sym, make_timestamp(1767225600000000 + c % 11700 * 2000000 + id) AS ts,
       100 + CAST(a % 10007 AS DOUBLE) / 1000 AS bid, 100.01 + CAST(a % 10007 + b % 50 AS DOUBLE) / 1000 AS ask, 1 + b % 900 AS size FROM noise;
CREATE TABLE gene AS
SELECT id, 'chr' || CAST(a % 4 AS VARCHAR) AS chrom, b % 100000000 AS s, b % 100000000 + 1 + c % 4000000 AS e,
       CASE WHEN d % 2 = 0 THEN '+' ELSE '-' END AS strand FROM noise;
CREATE TABLE peak AS
SELECT id, 'chr' || CAST(b % 4 AS VARCHAR) AS chrom, d % 100000000 AS s, d % 100000000 + 1 + a % 4000000 AS e,
       CAST(c % 99991 AS DOUBLE) / 100 AS signal, c % 200 AS sample FROM noise;
CREATE TABLE variant AS SELECT id, 'chr' || CAST(c % 4 AS VARCHAR) AS chrom, a % 100000000 AS pos, CAST(d % 1000 AS DOUBLE) / 1000 AS af, b % 200 AS sample FROM noise;
CREATE TABLE sub AS
SELECT id, a % (${n} / 3) AS customer, 'plan-' || CAST(b % 4 AS VARCHAR) AS plan, DATE '2020-01-01' + CAST(c % (${n} / 50) AS INTEGER) AS started,
       CASE WHEN d % 5 > 0 THEN DATE '2020-01-01' + CAST(c % (${n} / 50) + 1 + d % (${n} / 200) AS INTEGER) END AS ended,
       CAST(5 + b % 95 AS DECIMAL(8, 2)) AS mrr FROM noise;
CREATE TABLE usage AS SELECT id, d % (${n} / 3) AS customer, DATE '2020-01-01' + CAST(b % (${n} / 50) AS INTEGER) AS day, a % 240 AS minutes FROM noise;
CREATE TABLE calendar AS SELECT DATE '2020-01-01' + CAST(i AS INTEGER) AS day FROM generate_series(0, ${n} / 50) AS g(i);

-- case unusual_amount
-- Payments more than 1.7 standard deviations above the account's mean of the month before.
SELECT COUNT(*), SUM(id % 1009) FROM (
  SELECT t.id FROM txn t JOIN txn h ON h.account = t.account AND h.ts < t.ts AND h.ts >= t.ts - INTERVAL '30' DAY
  GROUP BY t.id, t.amount HAVING COUNT(*) >= 5 AND t.amount > AVG(h.amount) + 1.7 * STDDEV_SAMP(h.amount)) q;

-- case new_device
-- Payments from a device that the account has not used in 60 days, although it was active.
SELECT COUNT(*), SUM(id % 1009) FROM (
  SELECT t.id, BOOL_OR(h.device = t.device) AS seen FROM txn t JOIN txn h ON h.account = t.account AND h.ts < t.ts AND h.ts >= t.ts - INTERVAL '60' DAY
  GROUP BY t.id) q WHERE NOT seen;

-- case last_other_country
-- The time since the account last paid in another country.
SELECT COUNT(gap), SUM(gap % 1009) FROM (
  SELECT (SELECT date_diff('second', MAX(h.ts), t.ts) FROM txn h WHERE h.account = t.account AND h.ts < t.ts AND h.country <> t.country) AS gap FROM txn t) q;

-- case failures_since_login
-- Failed logins between the last good one and each payment.
SELECT COUNT(*), SUM((id + n) % 1009) FROM (
  SELECT t.id, COUNT(f.id) AS n FROM txn t LEFT JOIN login f ON f.account = t.account AND NOT f.ok AND f.ts <= t.ts
    AND f.ts > (SELECT MAX(g.ts) FROM login g WHERE g.account = t.account AND g.ok AND g.ts <= t.ts) GROUP BY t.id) q;

-- case addresses_and_spend
-- Two histories of one payment, in one join.
SELECT COUNT(*), SUM((id + ips + top) % 1009) FROM (
  SELECT t.id, COUNT(DISTINCT l.ip) AS ips, MAX(h.amount) AS top FROM txn t
  LEFT JOIN login l ON l.account = t.account AND l.ts BETWEEN t.ts - INTERVAL '1' DAY AND t.ts
  LEFT JOIN txn h ON h.account = t.account AND h.ts >= t.ts - INTERVAL '1' DAY AND h.ts < t.ts GROUP BY t.id) q;

-- case amount_percentile
SELECT COUNT(*), SUM(share) FROM (
  SELECT t.id, AVG(CASE WHEN h.amount <= t.amount THEN 1.0 ELSE 0.0 END) AS share
  FROM txn t JOIN txn h ON h.merchant = t.merchant AND h.ts < t.ts AND h.ts > t.ts - INTERVAL '30' DAY GROUP BY t.id) q;

-- case near_duplicates
-- Payments with another of nearly the same amount on the same account within a week.
SELECT COUNT(*), SUM(id % 1009) FROM txn t WHERE EXISTS (
  SELECT 1 FROM txn h WHERE h.account = t.account AND h.id <> t.id AND ABS(h.amount - t.amount) <= 0.001 * t.amount
    AND h.ts BETWEEN t.ts - INTERVAL '7' DAY AND t.ts + INTERVAL '7' DAY);

-- case declines_in_last_ten
SELECT COUNT(*), SUM((id + declines) % 1009) FROM (
  SELECT id, SUM(CASE WHEN declined THEN 1 ELSE 0 END) AS declines FROM (
    SELECT l.id, h.declined, ROW_NUMBER() OVER (PARTITION BY l.id ORDER BY h.ts DESC) AS rn FROM login l JOIN txn h ON h.account = l.account AND h.ts < l.ts) r
  WHERE rn <= 10 GROUP BY id) q;

-- case above_the_usual
SELECT COUNT(*), SUM(id % 1009) FROM txn t WHERE CAST(t.amount AS DOUBLE) > (
  SELECT PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY CAST(h.amount AS DOUBLE)) + 0.000001 FROM txn h WHERE h.account = t.account AND h.ts < t.ts);

-- case risk_with_half_life
SELECT COUNT(*), SUM(risk) FROM (
  SELECT t.id, COALESCE(SUM(POWER(0.5, EXTRACT(EPOCH FROM t.ts - h.ts) / 86400.0 / 7)) FILTER (WHERE h.declined), 0) AS risk
  FROM txn t LEFT JOIN txn h ON h.account = t.account AND h.ts < t.ts GROUP BY t.id) q;

-- case slippage_to_vwap
SELECT COUNT(*), SUM(bps) FROM (
  SELECT f.id, 10000 * f.side * (f.px / (SUM(m.px * m.qty) / SUM(m.qty)) - 1) + 1000 AS bps
  FROM fills f JOIN fills m ON m.sym = f.sym AND m.ts BETWEEN f.ts - INTERVAL '15' MINUTE AND f.ts + INTERVAL '15' MINUTE GROUP BY f.id, f.side, f.px) q;

-- case markout_curve
SELECT COUNT(*), SUM(markout + 1) FROM (
  SELECT h.secs, f.sym, AVG(f.side * ((q.bid + q.ask) / 2 - f.px) / f.px) AS markout
  FROM fills f CROSS JOIN (VALUES (1), (10), (60)) h(secs) ASOF JOIN quotes q ON q.sym = f.sym AND f.ts + h.secs * INTERVAL '1' SECOND >= q.ts
  GROUP BY h.secs, f.sym) r;

-- case time_weighted_spread
WITH spans AS (SELECT sym, ts AS since, LEAD(ts) OVER (PARTITION BY sym ORDER BY ts) AS until, ask - bid AS spread FROM quotes)
SELECT COUNT(*), SUM(twa) FROM (
  SELECT f.id, SUM(s.spread * EXTRACT(EPOCH FROM LEAST(s.until, f.ts) - GREATEST(s.since, f.ts - INTERVAL '10' MINUTE))) / 600 AS twa
  FROM fills f JOIN spans s ON s.sym = f.sym AND s.since < f.ts AND s.until > f.ts - INTERVAL '10' MINUTE GROUP BY f.id) q;

-- case worst_excursion
SELECT COUNT(*), SUM(worst) FROM (
  SELECT f.id, MIN(f.side * (q.bid - f.px) / f.px) AS worst
  FROM fills f JOIN quotes q ON q.sym = f.sym AND q.ts > f.ts AND q.ts <= f.ts + INTERVAL '30' MINUTE GROUP BY f.id) q;

-- case first_barrier
-- The first quote that is 4% above or below the fill.
SELECT COUNT(hit), SUM(date_diff('second', ts, hit) % 1009) FROM (
  SELECT f.id, f.ts, MIN(q.ts) AS hit FROM fills f LEFT JOIN quotes q ON q.sym = f.sym AND q.ts > f.ts AND (q.bid >= f.px * 1.04 OR q.ask <= f.px * 0.96)
  GROUP BY f.id, f.ts) q;

-- case bar_before
SELECT COUNT(*), SUM(o + 2 * h + 3 * l + 4 * c) FROM (
  SELECT f.id, ARG_MIN(q.bid, q.ts) AS o, MAX(q.bid) AS h, MIN(q.bid) AS l, ARG_MAX(q.bid, q.ts) AS c
  FROM fills f JOIN quotes q ON q.sym = f.sym AND q.ts >= f.ts - INTERVAL '20' MINUTE AND q.ts < f.ts GROUP BY f.id) q;

-- case trend_before
SELECT COUNT(*), SUM(ABS(slope)) FROM (
  SELECT f.id, REGR_SLOPE(q.bid, EXTRACT(EPOCH FROM q.ts - f.ts)) AS slope
  FROM fills f JOIN quotes q ON q.sym = f.sym AND q.ts >= f.ts - INTERVAL '20' MINUTE AND q.ts < f.ts GROUP BY f.id HAVING COUNT(*) > 3) q;

-- case tracking_error
SELECT COUNT(*), SUM(rms) FROM (
  SELECT f.id, SQRT(AVG(POWER(q.bid - f.px, 2))) AS rms
  FROM fills f JOIN quotes q ON q.sym = f.sym AND q.ts BETWEEN f.ts AND f.ts + INTERVAL '20' MINUTE GROUP BY f.id) q;

-- case log_return_after
SELECT COUNT(*), SUM(ABS(drift)) FROM (
  SELECT f.id, AVG(LN(q.bid / f.px)) AS drift
  FROM fills f JOIN quotes q ON q.sym = f.sym AND q.ts BETWEEN f.ts AND f.ts + INTERVAL '20' MINUTE GROUP BY f.id) q;

-- case closest_quote
SELECT COUNT(*), SUM(gap % 1009) FROM (
  SELECT f.id, ABS(epoch_us(q.ts) - epoch_us(f.ts)) AS gap FROM fills f JOIN quotes q ON q.sym = f.sym AND ABS(EXTRACT(EPOCH FROM q.ts - f.ts)) <= 600
  QUALIFY ROW_NUMBER() OVER (PARTITION BY f.id ORDER BY ABS(EXTRACT(EPOCH FROM q.ts - f.ts)), q.id) = 1) q;

-- case closest_gene
-- The distance to the closest gene, which is 0 inside one.
SELECT COUNT(*), SUM((id + distance) % 1009) FROM (
  SELECT v.id, MIN(GREATEST(g.s - v.pos, v.pos - g.e, 0)) AS distance FROM variant v JOIN gene g ON g.chrom = v.chrom GROUP BY v.id) q;

-- case promoter_variants
SELECT COUNT(*), SUM((id + n) % 1009) FROM (
  SELECT g.id, COUNT(v.id) AS n FROM gene g LEFT JOIN variant v ON v.chrom = g.chrom
    AND ((g.strand = '+' AND v.pos BETWEEN g.s - 2000000 AND g.s) OR (g.strand = '-' AND v.pos BETWEEN g.e AND g.e + 2000000)) GROUP BY g.id) q;

-- case mean_signal
SELECT COUNT(*), SUM(signal) FROM (
  SELECT g.id, SUM(p.signal * (LEAST(g.e, p.e) - GREATEST(g.s, p.s))) / (g.e - g.s) AS signal
  FROM gene g JOIN peak p ON p.chrom = g.chrom AND p.s < g.e AND p.e > g.s GROUP BY g.id, g.s, g.e) q;

-- case half_covered
-- Peaks that cover at least half of a gene.
SELECT COUNT(*), SUM((id + n) % 1009) FROM (
  SELECT g.id, COUNT(*) AS n FROM gene g JOIN peak p ON p.chrom = g.chrom AND p.s < g.e AND p.e > g.s
  WHERE LEAST(g.e, p.e) - GREATEST(g.s, p.s) >= 0.5 * (g.e - g.s) GROUP BY g.id) q;

-- case strongest_peak
SELECT COUNT(*), SUM((gene + peak) % 1009) FROM (
  SELECT DISTINCT ON (g.id) g.id AS gene, p.id AS peak FROM gene g JOIN peak p ON p.chrom = g.chrom AND p.s < g.e AND p.e > g.s ORDER BY g.id, p.signal DESC, p.id) q;

-- case carriers
SELECT COUNT(*), SUM((id + carriers) % 1009), SUM(usual) FROM (
  SELECT g.id, COUNT(DISTINCT v.sample) FILTER (WHERE v.af < 0.05) AS carriers, MEDIAN(v.af) AS usual
  FROM gene g JOIN variant v ON v.chrom = g.chrom AND v.pos BETWEEN g.s AND g.e GROUP BY g.id) q;

-- case nested_genes
SELECT COUNT(*), SUM(id % 1009) FROM (
  SELECT DISTINCT a.id FROM gene a JOIN gene b ON b.chrom = a.chrom AND b.strand <> a.strand AND b.s <= a.s AND a.e <= b.e) q;

-- case regulatory_potential
SELECT COUNT(*), SUM(score) FROM (
  SELECT g.id, SUM(p.signal * EXP(-ABS((p.s + p.e) / 2 - g.s) / 100000.0)) AS score
  FROM gene g JOIN peak p ON p.chrom = g.chrom AND ABS((p.s + p.e) / 2 - g.s) <= 1000000 GROUP BY g.id) q;

-- case distance_profile
-- Variants by their distance from a gene's start, in bins.
SELECT COUNT(*), SUM((bin + 20) * n % 1009) FROM (
  SELECT b.bin, COUNT(*) AS n FROM gene g JOIN variant v ON v.chrom = g.chrom
  JOIN generate_series(-4, 3) b(bin) ON v.pos - g.s >= b.bin * 250000 AND v.pos - g.s < (b.bin + 1) * 250000 GROUP BY b.bin) q;

-- case replicated_peaks
SELECT COUNT(*), SUM(id % 1009) FROM (
  SELECT a.id FROM peak a JOIN peak b ON b.chrom = a.chrom AND b.s < a.e AND a.s < b.e AND b.sample <> a.sample
  GROUP BY a.id HAVING COUNT(DISTINCT b.sample) >= 20) q;

-- case daily_revenue
SELECT COUNT(*), SUM(mrr % 1009), SUM(customers % 1009) FROM (
  SELECT c.day, s.plan, SUM(s.mrr) AS mrr, COUNT(DISTINCT s.customer) AS customers
  FROM calendar c JOIN sub s ON c.day >= s.started AND c.day < COALESCE(s.ended, DATE '9999-12-31') GROUP BY c.day, s.plan) q;

-- case stickiness
SELECT COUNT(*), SUM((dau + 3 * wau + 5 * qau) % 1009) FROM (
  SELECT c.day, COUNT(DISTINCT CASE WHEN u.day = c.day THEN u.customer END) AS dau, COUNT(DISTINCT CASE WHEN u.day > c.day - 7 THEN u.customer END) AS wau,
    COUNT(DISTINCT u.customer) AS qau FROM calendar c LEFT JOIN usage u ON u.day <= c.day AND u.day > c.day - 90 GROUP BY c.day) q;

-- case churn_rate
SELECT COUNT(*), SUM(rate) FROM (
  SELECT c.day, CAST(COUNT(*) FILTER (WHERE s.ended <= c.day + 30) AS DOUBLE) / COUNT(*) AS rate
  FROM calendar c JOIN sub s ON s.started <= c.day AND (s.ended IS NULL OR s.ended > c.day) GROUP BY c.day) q;

-- case median_tenure
SELECT COUNT(*), SUM(tenure), SUM(mean) FROM (
  SELECT c.day, MEDIAN(c.day - s.started) AS tenure, AVG(c.day - s.started) AS mean
  FROM calendar c JOIN sub s ON s.started <= c.day AND (s.ended IS NULL OR s.ended > c.day) GROUP BY c.day) q;

-- case prorated_revenue
SELECT COUNT(*), SUM(revenue) FROM (
  SELECT c.day, SUM(CAST(s.mrr AS DOUBLE) * (LEAST(COALESCE(s.ended, c.day + 30), c.day + 30) - GREATEST(s.started, c.day)) / 30.0) AS revenue
  FROM calendar c JOIN sub s ON s.started < c.day + 30 AND (s.ended IS NULL OR s.ended > c.day) GROUP BY c.day) q;

-- case cohort_retention
SELECT COUNT(*), SUM(n % 1009) FROM (
  SELECT date_trunc('year', s.started) AS cohort, c.day, COUNT(*) AS n
  FROM sub s JOIN calendar c ON c.day BETWEEN s.started AND COALESCE(s.ended, DATE '2200-01-01') GROUP BY 1, 2) q;

-- case at_risk
-- For each length at which some subscription ended, those that lasted as long.
WITH lives AS (SELECT COALESCE(ended, DATE '2100-01-01') - started AS days, ended IS NOT NULL AS churned FROM sub)
SELECT COUNT(*), SUM(at_risk % 1009), SUM(events % 1009) FROM (
  SELECT t.days, COUNT(*) AS at_risk, SUM(CASE WHEN l.churned AND l.days = t.days THEN 1 ELSE 0 END) AS events
  FROM (SELECT DISTINCT days FROM lives WHERE churned) t JOIN lives l ON l.days >= t.days GROUP BY t.days) q;

-- case top_ten_share
SELECT COUNT(*), SUM(top % 1009) FROM (
  SELECT c.day, (SELECT SUM(mrr) FROM (SELECT mrr FROM sub s WHERE s.started <= c.day AND (s.ended > c.day OR s.ended IS NULL) ORDER BY mrr DESC LIMIT 10) x) AS top
  FROM calendar c) q;

-- case price_rank_at_signup
SELECT COUNT(*), SUM((id + place) % 1009) FROM (
  SELECT s.id, 1 + (SELECT COUNT(*) FROM sub o WHERE o.plan = s.plan AND o.mrr > s.mrr AND o.started <= s.started AND (o.ended IS NULL OR o.ended > s.started)) AS place
  FROM sub s) q;

-- case peak_concurrency
WITH active AS (SELECT c.day, s.plan, s.id FROM calendar c JOIN sub s ON c.day >= s.started AND c.day < s.ended),
     daily AS (SELECT day, plan, COUNT(*) AS n FROM active GROUP BY day, plan),
     total AS (SELECT day, COUNT(*) AS n FROM active GROUP BY day)
SELECT COUNT(*), MAX(d.n), SUM(CAST(d.n AS DOUBLE) / t.n) FROM daily d JOIN total t USING (day);
