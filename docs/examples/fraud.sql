-- A fraud analyst's training set: for each payment, what its card had done before it.
-- Run this from the project's root: ./rangefold docs/examples/fraud.sql

-- Made-up data: 100,000 payments on 200 cards over 90 days.
CREATE TABLE payments AS
SELECT i AS id, 'card-' || (i * i % 10007 % 200) AS card, 'shop-' || (i * 31 % 997) AS shop,
       TIMESTAMP '2026-01-01' + i * INTERVAL '77' SECOND AS ts,
       CAST((1 + i * 7919 % 100) * (1 + i * i % 89) * 0.05 AS DECIMAL(9, 2)) AS amount, i * i % 23 = 1 AS declined
FROM generate_series(1::BIGINT, 100000) AS g(i);

-- One join to the longest window serves all the features. The strict bound keeps a payment out of its own history.
CREATE TABLE features AS
SELECT p.id, p.amount,
       COUNT(h.id) FILTER (WHERE h.ts >= p.ts - INTERVAL '1' DAY) AS payments_1d,
       SUM(h.amount) FILTER (WHERE h.ts >= p.ts - INTERVAL '7' DAY) AS spent_7d,
       COUNT(DISTINCT h.shop) AS shops_30d,
       MEDIAN(h.amount) AS usual_30d,
       LAST(h.shop ORDER BY h.ts) AS last_shop,
       SUM(POWER(0.5, EXTRACT(EPOCH FROM p.ts - h.ts) / 86400)) FILTER (WHERE h.declined) AS recent_declines
FROM payments p
LEFT JOIN payments h ON h.card = p.card AND h.ts < p.ts AND h.ts >= p.ts - INTERVAL '30' DAY
GROUP BY p.id, p.amount;

-- Which payments are furthest above their card's usual amount?
SELECT * FROM features WHERE shops_30d >= 20 ORDER BY amount / usual_30d DESC, id LIMIT 5;
