-- A subscription analyst's dashboard: revenue, customers, churn and tenure for every day of three years.
-- Run this from the project's root: ./rangefold docs/examples/subscriptions.sql

-- Made-up data: 200,000 subscriptions. One that is still running has no end.
CREATE TABLE subscriptions AS
SELECT i AS id, i * 7919 % 120000 AS customer, CAST(9 + i % 3 * 20 AS DECIMAL(6, 2)) AS monthly, started,
       CASE WHEN i % 5 > 0 THEN started + CAST(1 + i * i % 701 AS INTEGER) END AS ended
FROM (SELECT i, DATE '2024-01-01' + CAST(i * 104729 % 1096 AS INTEGER) AS started FROM generate_series(1::BIGINT, 200000) AS g(i)) AS s;
CREATE TABLE calendar AS SELECT DATE '2024-01-01' + i AS day FROM generate_series(0, 1095) AS g(i);

-- Each day is joined to the subscriptions that are running on it.
CREATE TABLE daily AS
SELECT c.day, SUM(s.monthly) AS mrr, COUNT(DISTINCT s.customer) AS customers,
       ROUND(100.0 * COUNT(*) FILTER (WHERE s.ended <= c.day + 30) / COUNT(*), 1) AS churn_30d_percent,
       MEDIAN(c.day - s.started) AS median_tenure_days
FROM calendar c JOIN subscriptions s ON s.started <= c.day AND (s.ended > c.day OR s.ended IS NULL)
GROUP BY c.day;

-- How did each half year begin?
SELECT * FROM daily WHERE EXTRACT(DAY FROM day) = 1 AND EXTRACT(MONTH FROM day) IN (1, 7) ORDER BY day;
