-- From JSON logs and partitioned, nested Parquet to a table of features that is written by day.
-- Run this from the project's root: ./rangefold docs/examples/lake.sql
-- It writes the folders example-orders and example-features.

-- Sample orders, as another job would have left them: a folder for each day, with a struct and a list of structs.
COPY (
  SELECT id, ts, CAST(ts AS DATE) AS day, {'id': customer, 'country': country} AS customer, items
  FROM (VALUES
    (1, TIMESTAMP '2026-03-01 09:00:00', 1, 'PT', [{'sku': 'tea', 'qty': 2, 'price': 4.50}]),
    (2, TIMESTAMP '2026-03-02 08:00:00', 1, 'PT', [{'sku': 'cup', 'qty': 4, 'price': 3.00}, {'sku': 'tea', 'qty': 1, 'price': 4.50}]),
    (3, TIMESTAMP '2026-03-02 10:00:00', 2, 'SE', [{'sku': 'pot', 'qty': 1, 'price': 29.90}]),
    (4, TIMESTAMP '2026-03-03 07:00:00', 3, 'JP', [{'sku': 'cup', 'qty': 2, 'price': 3.00}]),
    (5, TIMESTAMP '2026-03-03 13:00:00', 1, 'PT', [{'sku': 'tea', 'qty': 3, 'price': 4.50}])
  ) AS t(id, ts, customer, country, items)
) TO 'example-orders' (FORMAT parquet, PARTITION_BY (day), OVERWRITE);

CREATE OR REPLACE VIEW orders AS
SELECT o.id, o.ts, o.day, o.customer.id AS customer, SUM(i.item.qty * i.item.price) AS total
FROM read_parquet('example-orders') AS o, UNNEST(o.items) AS i(item)
GROUP BY ALL;

CREATE OR REPLACE VIEW visits AS
SELECT v.ts, v."user".id AS customer, v."user".device AS device, list_contains(v.tags, 'ad') AS from_ad
FROM read_json('docs/examples/visits.jsonl') AS v;

-- For each order since 2 March: its customer's visits over the day before it, and spending over the week before it.
COPY (
  SELECT o.day, o.id, o.total, v.visits_1d, v.ads_1d, v.last_device,
    (SELECT SUM(h.total) FROM orders AS h
     WHERE h.customer = o.customer AND h.ts < o.ts AND h.ts >= o.ts - INTERVAL '7' DAY) AS spent_7d
  FROM orders AS o, LATERAL (
    SELECT COUNT(*) AS visits_1d, COUNT(*) FILTER (WHERE from_ad) AS ads_1d, LAST(device ORDER BY ts) AS last_device
    FROM visits
    WHERE customer = o.customer AND ts < o.ts AND ts >= o.ts - INTERVAL '1' DAY) AS v
  WHERE o.day >= DATE '2026-03-02'
) TO 'example-features' (FORMAT parquet, PARTITION_BY (day), OVERWRITE_PARTITIONS);

SELECT * FROM read_parquet('example-features') ORDER BY id;
