-- For each alert, what was traded in its symbol over the week before it?
-- Run this from the project's root: ./rangefold docs/examples/alerts.sql

CREATE TABLE alerts AS SELECT * FROM read_csv('docs/examples/alerts.csv');
CREATE TABLE trades AS SELECT * FROM read_csv('docs/examples/trades.csv');

SELECT a.id, COUNT(t.id) AS trades, AVG(t.price) AS mean_price, SUM(t.amount) AS amount
FROM alerts a
LEFT JOIN trades t ON t.sym = a.sym AND t.ts BETWEEN a.ts - INTERVAL '7' DAY AND a.ts
GROUP BY a.id
ORDER BY a.id;
