-- Changes of a thirtieth of a table's ${n} rows: half have keys from all over the table, and half have new keys.
-- include noise.sql

-- setup
CREATE TABLE base AS
SELECT id * 2 AS id, a % 1000 AS qty, CAST(b % 1000003 AS DOUBLE) / 997 AS price, 'shop-' || CAST(c % 50 AS VARCHAR) AS shop, d FROM noise;
CREATE TABLE delta AS
SELECT id + qty % 2 AS id, qty + 1 AS qty, price + 1 AS price, shop FROM base WHERE d % 30 = 0 ORDER BY d, id;
CREATE TABLE plain AS SELECT id, qty, price, shop FROM base;
CREATE TABLE keyed (id BIGINT PRIMARY KEY, qty BIGINT, price DOUBLE, shop VARCHAR);
INSERT INTO keyed SELECT id, qty, price, shop FROM base ORDER BY d, id;

-- case merge
MERGE INTO plain t USING delta s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty, price = s.price
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.qty, s.price, s.shop);
-- check
SELECT COUNT(*), SUM((id + qty) % 1009) FROM plain;
-- reset
CREATE OR REPLACE TABLE plain AS SELECT id, qty, price, shop FROM base;

-- case merge_all_columns_and_delete
MERGE INTO plain t USING delta s ON t.id = s.id
WHEN MATCHED AND s.qty % 10 = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
-- check
SELECT COUNT(*), SUM((id + qty) % 1009) FROM plain;
-- reset
CREATE OR REPLACE TABLE plain AS SELECT id, qty, price, shop FROM base;

-- case merge_with_key
MERGE INTO keyed t USING delta s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty, price = t.price + s.price
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.qty, s.price, s.shop);
-- check
SELECT COUNT(*), SUM((id + qty) % 1009) FROM keyed;
-- reset
DELETE FROM keyed WHERE id % 2 = 1;

-- case upsert
INSERT INTO keyed SELECT * FROM delta ON CONFLICT (id) DO UPDATE SET qty = keyed.qty + excluded.qty, price = keyed.price + excluded.price;
-- check
SELECT COUNT(*), SUM((id + qty) % 1009) FROM keyed;
-- reset
DELETE FROM keyed WHERE id % 2 = 1;

-- case insert_or_ignore
INSERT OR IGNORE INTO keyed SELECT * FROM delta;
-- check
SELECT COUNT(*), SUM((id + qty) % 1009) FROM keyed;
-- reset
DELETE FROM keyed WHERE id % 2 = 1;
