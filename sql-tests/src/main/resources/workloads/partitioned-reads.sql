-- Reading ${n} rows from 10,000 partitions. One day should cost under 5% of all days.
-- include noise.sql

-- setup
COPY (SELECT id, c % 1000 AS qty, DATE '2000-01-01' + CAST(id % 10000 AS INTEGER) AS day FROM noise)
TO '${tmp}/days' (FORMAT parquet, PARTITION_BY (day), OVERWRITE);

-- case all_days
SELECT COUNT(*), SUM(qty) FROM '${tmp}/days/*/*.parquet';

-- case one_day
SELECT COUNT(*), SUM(qty) FROM '${tmp}/days/*/*.parquet' WHERE day = DATE '2013-05-06';

-- case one_day_of_folder
SELECT COUNT(*), SUM(qty) FROM read_parquet('${tmp}/days') WHERE day = DATE '2013-05-06';
