-- The paths of key numbering, dynamic filters and hash tables.

-- case keys_dense
SELECT COUNT(*), SUM((f.x + t.p) % 7) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT a % ${n} + 1 AS k, b % 1000 AS x FROM noise;
CREATE OR REPLACE TABLE t AS SELECT id AS k, d % 1000 AS p FROM noise;
-- without debug.costs=dense_join_keys=0

-- case keys_bitmap
SELECT COUNT(*), SUM((f.x + t.p) % 7) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT a % (4 * ${n}) AS k, b % 1000 AS x FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % (4 * ${n}) AS k, d % 1000 AS p FROM noise;
-- without debug.costs=bitmap_codes=0,bitmap_codes_per_row=0

-- case keys_small_hash_table
SELECT COUNT(*), SUM((f.x + t.p) % 7) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT a % 1000 / 7e0 AS k, b % 1000 AS x FROM noise;
CREATE OR REPLACE TABLE t AS SELECT (id - 1) / 7e0 AS k, d % 1000 AS p FROM noise WHERE id <= 1000;
-- without debug.costs=few_join_keys=0

-- case keys_partitioned_hash_table
SELECT COUNT(*), SUM((f.x + t.p) % 7) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT (a % ${n} + 1) * 1.5e0 AS k, b % 1000 AS x FROM noise;
CREATE OR REPLACE TABLE t AS SELECT id * 1.5e0 AS k, d % 1000 AS p FROM noise;
-- without debug.costs=few_join_keys=2000000000,sampled_join_keys=2000000000

-- case keys_dictionary
SELECT COUNT(*), SUM(f.x * t.p) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT 'item-' || CAST(a % 30000 AS VARCHAR) AS k, b % 1000 AS x FROM noise;
CREATE OR REPLACE TABLE t AS SELECT 'item-' || CAST(c % 30000 AS VARCHAR) AS k, d % 1000 AS p FROM noise;
-- without debug.costs=rows_per_joined_string=2000000000

-- case filter_bloom
SELECT COUNT(*), SUM((f.x + f.y + f.z + t.p) % 7) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT (a % ${n} + 1) * 1000000007 AS k, b % 1000 AS x, c % 1000 AS y, d % 1000 AS z FROM noise;
CREATE OR REPLACE TABLE t AS SELECT id * 1000000007 AS k, d % 1000 AS p FROM noise WHERE c % 100 = 0;
-- without debug.costs=rows_per_filter_key=2000000000

-- case filter_bitmap
SELECT COUNT(*), SUM((f.x + f.y + f.z + t.p) % 7) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT a % ${n} + 1 AS k, b % 1000 AS x, c % 1000 AS y, d % 1000 AS z FROM noise;
CREATE OR REPLACE TABLE t AS SELECT id AS k, d % 1000 AS p FROM noise WHERE c % 100 = 0;
-- without debug.costs=cached_filter_bits=1

-- case filter_sorted_blocks
SELECT COUNT(*), SUM((f.x + t.p) % 7) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT id AS k, b % 1000 AS x FROM noise;
CREATE OR REPLACE TABLE t AS SELECT a % ${n} AS k, d % 1000 AS p FROM noise WHERE id <= ${n} / 2000;
-- without debug.costs=filter_block_span=0

-- case filter_text_codes
SELECT COUNT(*), SUM((f.x + f.y + f.z + t.p) % 7) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT 'item-' || CAST(a % 1000 AS VARCHAR) AS k, b % 1000 AS x, c % 1000 AS y, d % 1000 AS z FROM noise;
CREATE OR REPLACE TABLE t AS SELECT 'item-' || CAST(id AS VARCHAR) AS k, d % 1000 AS p FROM noise WHERE id <= 20;
-- without debug.costs=rows_per_filter_key=2000000000

-- case filter_one_key
SELECT COUNT(*), SUM(f.x + t.p) FROM f JOIN t ON f.k = t.k;
-- given
CREATE OR REPLACE TABLE f AS SELECT 'item-' || CAST(id AS VARCHAR) AS k, b % 1000 AS x FROM noise;
CREATE OR REPLACE TABLE t AS SELECT 'item-' || CAST(id AS VARCHAR) AS k, d % 1000 AS p FROM noise WHERE id = 20;
-- without debug.costs=single_key_rows=2000000000

-- case table_direct_index
SELECT COUNT(*), SUM(s) FROM (SELECT SUM(x) AS s FROM (SELECT k, j, x FROM t UNION ALL SELECT j, k, x FROM t) u GROUP BY k, j) q;
-- given
CREATE OR REPLACE TABLE t AS SELECT 'item-' || CAST(a % 100 AS VARCHAR) AS k, 'item-' || CAST(c % 200 AS VARCHAR) AS j, b % 1000 AS x FROM noise;
-- without debug.costs=direct_codes=1,direct_codes_per_key=0

-- case table_word_index
SELECT COUNT(*), SUM(s) FROM (SELECT SUM(x) AS s FROM t GROUP BY k) q;
-- given
CREATE OR REPLACE TABLE t AS SELECT a % 1000 / 7e0 AS k, b % 1000 AS x FROM noise;
-- without debug.costs=word_index_keys=0

-- case table_packed_keys
SELECT COUNT(*), SUM(s) FROM (SELECT SUM(x) AS s FROM t GROUP BY k, j) q;
-- given
CREATE OR REPLACE TABLE t AS SELECT a % 10000 * 1000003 AS k, c % 3 AS j, b % 1000 AS x FROM noise;
-- without debug.costs=packed_key_bits=0

-- case text_memo
SELECT COUNT(*), SUM(s) FROM (SELECT SUM(x) AS s FROM (SELECT k, x FROM t UNION ALL SELECT j, x FROM t) u GROUP BY k) q;
-- given
CREATE OR REPLACE TABLE t AS SELECT 'item-' || CAST(a % 1000 AS VARCHAR) AS k, 'item-' || CAST(c % 2000 AS VARCHAR) AS j, b % 1000 AS x FROM noise;
-- without debug.costs=memo_strings=0

-- case text_prefetch
SELECT COUNT(*), SUM(s) FROM (SELECT SUM(x) AS s FROM (SELECT k, x FROM t UNION ALL SELECT j, x FROM t) u GROUP BY k) q;
-- given
CREATE OR REPLACE TABLE t AS SELECT 'item-' || CAST(a % (${n} / 3) AS VARCHAR) AS k, 'item-' || CAST(c % (${n} / 3) AS VARCHAR) AS j, b % 1000 AS x FROM noise;
-- without debug.costs=cached_strings=2000000000

-- case text_short_strings
CREATE TABLE stored AS SELECT SUBSTRING(k FROM 1 FOR width) AS k FROM t;
-- given
CREATE OR REPLACE TABLE t AS SELECT 'abcdefghijklmno' || CAST(a AS VARCHAR) AS k, CAST(b % 14 + 1 AS INTEGER) AS width FROM noise;
-- check
SELECT k, COUNT(*) FROM stored GROUP BY k ORDER BY k;
-- reset
DROP TABLE stored;
-- without debug.costs=short_string_rows=2000000000
