-- Writing ${n} rows as folders of partitions.
-- include noise.sql

-- setup
CREATE TABLE events AS
SELECT id, DATE '2026-01-01' + CAST(a % 30 AS INTEGER) AS day, 'site-' || CAST(b % 4 AS VARCHAR) AS site, c % 1000 AS shop,
       CAST(c % 1000003 AS DOUBLE PRECISION) / 997 AS price, CAST(d % 1000 AS INTEGER) AS qty,
       'user-' || CAST(d % 50000 AS VARCHAR) AS name
FROM noise;

-- case by_site
COPY events TO '${tmp}/by_site' (FORMAT parquet, PARTITION_BY (site), OVERWRITE);
-- check
SELECT site, COUNT(*), SUM(qty), MAX(name) FROM '${tmp}/by_site/**/*.parquet' GROUP BY site;

-- case by_day
COPY events TO '${tmp}/by_day' (FORMAT parquet, PARTITION_BY (day), OVERWRITE);
-- check
SELECT day, COUNT(*), SUM(qty), MAX(name) FROM '${tmp}/by_day/**/*.parquet' GROUP BY day;

-- case by_day_and_site
COPY events TO '${tmp}/by_day_and_site' (FORMAT parquet, PARTITION_BY (day, site), OVERWRITE);
-- check
SELECT day, site, COUNT(*), SUM(qty), MAX(name) FROM '${tmp}/by_day_and_site/**/*.parquet' GROUP BY day, site;

-- case by_shop
COPY events TO '${tmp}/by_shop' (FORMAT parquet, PARTITION_BY (shop), OVERWRITE);
-- check
SELECT shop, COUNT(*), SUM(qty), MAX(name) FROM '${tmp}/by_shop/**/*.parquet' GROUP BY shop;

-- case csv_by_day
COPY events TO '${tmp}/csv_by_day' (FORMAT csv, PARTITION_BY (day), OVERWRITE);
-- check
SELECT day, COUNT(*), SUM(qty), MAX(name) FROM '${tmp}/csv_by_day/**/*.csv' GROUP BY day;
