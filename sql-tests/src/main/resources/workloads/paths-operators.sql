-- The paths of scans, grouping, sorting, windows and the range kernels.

-- setup
CREATE TABLE facts AS
SELECT id, a, b, c, d, id / 4 AS run, a % 1000 AS k, b % 1000 AS v, c % 100000 AS medium, d / 7e0 AS x,
       'word-' || CAST(a % 1000 AS VARCHAR) AS word, 'https://example.org/pages/' || CAST(b % (${n} / 2) AS VARCHAR) AS url
FROM noise;
CREATE TABLE narrow AS SELECT id, a % ${n} AS lo, a % ${n} + 3 AS hi, b % 1000 AS v, c / 7e0 AS x FROM noise;

-- case scan_tabulated_integers
SELECT COUNT(*) FROM t WHERE EXTRACT(MONTH FROM day) = 3;
-- given
CREATE OR REPLACE TABLE t AS SELECT DATE '2020-01-01' + CAST(k * 3 AS INTEGER) AS day FROM facts;
-- without debug.costs=tabulated_words=1

-- case scan_tabulated_strings
SELECT COUNT(*) FROM facts WHERE word LIKE '%7%';
-- without debug.costs=rows_per_tabulated_string=1000000000

-- case scan_filter_order
SELECT COUNT(*) FROM facts WHERE url LIKE '%/pages%' AND a % 100 = b % 100;
-- without debug.costs=filter_reorder_batches=1000000000

-- case scan_resting_filter
SELECT COUNT(*) FROM u WHERE k IN (SELECT k FROM t);
-- given
CREATE OR REPLACE TABLE u AS SELECT k * 3 AS k FROM facts;
CREATE OR REPLACE TABLE t AS SELECT (id - 1) * 3 AS k FROM facts WHERE id <= 1000;
-- without debug.costs=filter_rest_percent=100

-- case scan_packed_range
SELECT SUM(v) FROM facts WHERE medium BETWEEN 500 AND 1500;
-- without debug.costs=packed_range_percent=101

-- case scan_block_skipping
SELECT SUM((f.v + t.v) % 7) FROM facts f JOIN t ON f.id = t.id;
-- given
CREATE OR REPLACE TABLE t AS SELECT id, v FROM facts WHERE a % 2000 = 0;
-- without debug.costs=block_skipping_rows=1000000000

-- case load_unpooled_text
CREATE OR REPLACE TABLE t AS SELECT 'key-' || CAST(a AS VARCHAR) AS s FROM facts;
-- check
SELECT COUNT(*) FROM t;
-- without debug.costs=pooling_trial_repeats=0

-- case group_clustered_key
SELECT MAX(s) FROM (SELECT SUM(v) AS s FROM t GROUP BY id);
-- given
CREATE OR REPLACE TABLE t AS SELECT run * 1000 AS id, v FROM facts;
-- without debug.costs=streamed_group_batches=1000000000

-- case group_dense_keys
SELECT MAX(s) FROM (SELECT SUM(v) AS s FROM facts GROUP BY medium);
-- without debug.costs=dense_group_bytes=0

-- case group_sorted_rows
SELECT MAX(f + l) FROM (SELECT FIRST(x ORDER BY d) AS f, LAST(x ORDER BY d) AS l FROM facts GROUP BY a % (${n} / 3));
-- without debug.costs=rows_per_sorted_group=2

-- case group_partitions
SELECT MAX(s) FROM (SELECT SUM(v) AS s FROM facts GROUP BY a);
-- without debug.costs=cached_groups=1000000000

-- case group_bypassed_table
SELECT MAX(s) FROM (SELECT SUM(v) AS s FROM facts GROUP BY a);
-- without debug.costs=bypassed_rows_per_group=0

-- case group_grown_table
SELECT MAX(s) FROM (SELECT SUM(v) AS s FROM facts GROUP BY a % 50000 * 1000003);
-- without debug.costs=thread_groups=4

-- case group_serial_merge
SELECT MAX(s) FROM (SELECT SUM(v) AS s FROM facts WHERE id < 200000 GROUP BY k * 1000000007);
-- with threads=32
-- without threads=32&debug.costs=serially_merged_groups=0

-- case group_sets_together
SELECT MAX(s) FROM (SELECT SUM(a) AS s FROM facts GROUP BY GROUPING SETS (k, v, word));
-- without debug.costs=concurrent_groupings=0

-- case group_few_extremes
SELECT MAX(s + t) FROM (SELECT MAX(a) AS s, MIN(b) AS t FROM facts GROUP BY k);
-- without debug.costs=few_extreme_slots=0

-- case group_prefetched_states
SELECT MAX(s + t) FROM (SELECT SUM(x) AS s, SUM(v) AS t FROM t GROUP BY k);
-- given
CREATE OR REPLACE TABLE t AS SELECT (a + i * b) % ${n} AS k, x, v FROM facts, generate_series(1, 4) AS g(i);
-- without debug.costs=cached_state_words=1000000000

-- case group_radix_sorted_mode
SELECT MODE(medium) >= 0 FROM facts;
-- without debug.costs=parallel_run_rows=1000000000

-- case group_counting_sort
SELECT SUM(len(l)) FROM (SELECT array_agg(a) AS l FROM facts GROUP BY k);
-- without debug.costs=scattered_key_bits=0

-- case sort_top_n
SELECT SUM(b) FROM (SELECT a, b FROM facts ORDER BY a, b LIMIT 10000);
-- without debug.costs=top_rows=0

-- case sort_top_n_in_scan
SELECT * FROM facts ORDER BY a + b, id LIMIT 10;
-- without debug.costs=top_filtered_columns=1000

-- case sort_top_n_lazily
SELECT id, a FROM facts ORDER BY 0 - id LIMIT 1000;
-- without debug.costs=top_eager_sorts=1000000000

-- case sort_packed_rows
SELECT SUM(k + v + medium + run) FROM (SELECT k, v, medium, run FROM facts ORDER BY a OFFSET 1);
-- without debug.costs=packed_rows_bytes=2000000000

-- case sort_ranked_text
SELECT SUM(a) FROM (SELECT a FROM t ORDER BY s, a OFFSET 1);
-- given
CREATE OR REPLACE TABLE t AS SELECT a, word || ' and the rest of a longer name' AS s FROM facts;
-- without debug.costs=rows_per_ranked_string=1000000000

-- case sort_grouped_ties
SELECT SUM(x) FROM (SELECT x FROM facts ORDER BY a % (${n} / 3) / 7e0, url OFFSET 1);
-- without debug.costs=tie_group_rows=1

-- case sort_shared_ties
SELECT SUM(x) FROM (SELECT x FROM facts ORDER BY SIGN(k) / 7e0 - 0.1, x OFFSET 1);
-- without debug.costs=local_tie_rows=1000000000

-- case sort_shared_runs
SELECT SUM(y) FROM (SELECT CASE WHEN id = 1 THEN 1000000000000000 ELSE a END AS y FROM facts ORDER BY y OFFSET 1);
-- without debug.costs=local_sort_rows=1000000000

-- case sort_by_insertion
SELECT SUM(x) FROM (SELECT x FROM facts ORDER BY a % (${n} / 3) / 7e0, x OFFSET 1);
-- without debug.costs=insertion_sort_rows=1

-- case window_rank_filter
SELECT SUM(a) FROM (SELECT a FROM facts QUALIFY RANK() OVER (PARTITION BY k ORDER BY a) <= 3);
-- without debug.costs=rank_filter_limit=0

-- case window_unique_key
SELECT SUM(a) FROM (SELECT a FROM facts QUALIFY RANK() OVER (PARTITION BY id ORDER BY a) <= 3);
-- without debug.costs=streamed_rank_rows=1000000000

-- case window_hashed_partitions
SELECT SUM(n) FROM (SELECT COUNT(*) OVER (PARTITION BY word || ' is a long text ' || url ORDER BY a) AS n FROM facts);
-- without debug.costs=hashed_partition_rows=1000000000

-- case window_visited_median
SELECT SUM(m) FROM (SELECT MEDIAN(a) OVER (ORDER BY id ROWS 2 PRECEDING) AS m FROM facts);
-- without debug.fold=structure

-- case median_by_stretches
SELECT SUM(m) FROM (SELECT MEDIAN(x) OVER (ORDER BY id ROWS 100 PRECEDING) AS m FROM facts);
-- without debug.costs=ranked_stretch_rows=1000000000

-- case range_scan_for_sums
SELECT SUM(s) FROM (SELECT SUM(f.x) AS s FROM t JOIN facts f ON f.id BETWEEN t.lo AND t.hi GROUP BY t.id);
-- given
CREATE OR REPLACE TABLE t AS SELECT * FROM narrow WHERE id <= 10000;
-- without debug.fold=structure

-- case range_scan_for_block_table
SELECT SUM(s) FROM (SELECT VAR_POP(v) OVER (ORDER BY id ROWS 1 PRECEDING) AS s FROM facts);
-- without debug.fold=structure

-- case range_scan_for_ranked_rows
SELECT SUM(s) FROM (
  SELECT g.i, ARG_MAX(v, x) AS s FROM generate_series(1, ${n} / 1000) g(i) JOIN facts ON id BETWEEN i * 1000 AND i * 1000 + 1500 GROUP BY g.i);
-- without debug.costs=ranked_row_pairs=0

-- case range_sorted_runs
SELECT SUM(s) FROM (SELECT LAST(v ORDER BY x) OVER (PARTITION BY k ORDER BY x ROWS 100 PRECEDING) AS s FROM facts);
-- without debug.costs=sorted_run_ordinals=1000000000

-- case range_running_states
SELECT SUM(s) FROM (SELECT a.id, SUM(b.x * EXP((b.id - a.id) / 1000e0)) AS s FROM facts a JOIN facts b ON b.id <= a.id GROUP BY a.id);
-- without debug.costs=running_fold_ordinals=1000000000

-- case range_fixed_point
SELECT SUM(s) FROM (SELECT SUM(x) OVER (ORDER BY id ROWS 100 PRECEDING) AS s FROM facts);
-- without debug.costs=fixed_point_limbs=0

-- case range_difference_copies
SELECT SUM(s) FROM (SELECT SUM(n.x) AS s FROM t JOIN narrow n ON t.k BETWEEN n.lo AND n.hi + 100000 GROUP BY t.k);
-- given
CREATE OR REPLACE TABLE t AS SELECT id * 1000 AS k FROM noise WHERE id <= 1000;
-- without debug.costs=difference_array_copies=1

-- case range_copied_runs
SELECT SUM((f.v + t.v) % 7) FROM t JOIN facts f ON f.id BETWEEN t.lo AND t.hi + 1000;
-- given
CREATE OR REPLACE TABLE t AS SELECT * FROM narrow WHERE id <= 10000;
-- without debug.take=gather

-- case expand_lists_decoded_once
SELECT COUNT(*), MAX(uses) FROM (
  SELECT tag, COUNT(*) AS uses FROM (SELECT unnest(['red', 'green', 'blue', 'black']) AS tag FROM facts) s GROUP BY tag) z;
-- without debug.costs=decoded_list_bytes=0

-- case expand_split_by_values
SELECT SUM(i % 7) FROM (SELECT k FROM facts WHERE id <= 10 LIMIT 10) few, range(${n} + k) AS g(i);
-- without debug.costs=split_expand_rows=0

-- case change_patched_rows
UPDATE t SET x = 999 - x WHERE id % 30 = 0;
-- given
CREATE OR REPLACE TABLE t AS SELECT id, b % 1000 AS x FROM noise;
-- check
SELECT SUM(LEAST(x, 999 - x)) FROM t;
-- without debug.costs=patched_percent=0

-- case change_overlaid_rows
UPDATE t SET x = -x WHERE k = 7;
-- given
CREATE OR REPLACE TABLE t AS SELECT a % 200 AS k, CAST(b % 1000 - 500 AS DOUBLE) AS x FROM noise;
-- check
SELECT SUM(ABS(x)) FROM t;
-- without debug.costs=overlaid_rows=0
