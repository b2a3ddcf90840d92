-- The paths of joins and range aggregates.

-- case join_lookup
SELECT COUNT(*), SUM((a.w + t.v) % 7) FROM a JOIN t ON t.k = a.k;
-- given
CREATE OR REPLACE TABLE a AS SELECT id AS k, a % 100 AS w FROM noise WHERE id <= 500;
CREATE OR REPLACE TABLE t AS SELECT a % 500 + 1 AS k, d % 1000 AS v FROM noise;
-- without debug.strategy=HashJoin

-- case join_hash
SELECT COUNT(*), SUM((a.w + t.v) % 7) FROM a JOIN t ON t.k = a.k;
-- given
CREATE OR REPLACE TABLE a AS SELECT a % 5000 AS k, b % 100 AS w FROM noise WHERE id <= 10000;
CREATE OR REPLACE TABLE t AS SELECT c % 5000 AS k, d % 1000 AS v FROM noise;
-- without debug.strategy=LayeredJoin

-- case join_hash_with_bounds
SELECT COUNT(*), SUM((a.id + t.v) % 7) FROM a JOIN t ON t.g = a.g AND t.k BETWEEN a.lo AND a.hi;
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS g, b % 1000 AS lo, b % 1000 + 500 AS hi FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS g, d % 1000 AS k, b % 1000 AS v FROM noise;
-- without debug.strategy=LayeredJoin

-- case join_partitioned
SELECT COUNT(*), SUM((a.w + t.v) % 7) FROM a JOIN t ON t.k = a.k;
-- given
CREATE OR REPLACE TABLE a AS SELECT a % (${n} / 32) AS k, b % 100 AS w FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % (${n} / 32) AS k, d % 1000 AS v FROM noise;
-- without debug.strategy=HashJoin

-- case join_hot_key
SELECT COUNT(*), SUM((a.w + t.v) % 7) FROM a JOIN t ON t.k = a.k;
-- given
CREATE OR REPLACE TABLE a AS SELECT CASE WHEN id <= 8000 THEN 0 ELSE id END AS k, b % 100 AS w FROM noise WHERE id <= 20000;
CREATE OR REPLACE TABLE t AS SELECT CASE WHEN id <= 2000 THEN 0 ELSE id END AS k, d % 1000 AS v FROM noise WHERE id <= 50000;
-- without debug.strategy=HashJoin

-- case join_unique_build_side
SELECT COUNT(*), SUM((a.w + t.v) % 7) FROM a JOIN t ON t.k = a.k;
-- given
CREATE OR REPLACE TABLE a AS SELECT id AS k, b % 100 AS w FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v FROM noise WHERE id <= ${n} / 2;
-- without debug.costs=swapped_unique_percent=0

-- case join_filter_from_zone_maps
SELECT COUNT(*), SUM((a.w + t.v) % 7) FROM a JOIN t ON t.k = a.k;
-- given
CREATE OR REPLACE TABLE a AS SELECT id + ${n} / 20 * 19 AS k, b % 100 AS w FROM noise;
CREATE OR REPLACE TABLE t AS SELECT id AS k, d % 1000 AS v FROM noise;
-- without debug.costs=range_filter_reduction=2000000000

-- case join_filter_from_bounds
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, SUM(t.v) AS s
  FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, ${n} * 9 + a % ${n} AS lo, ${n} * 9 + a % ${n} + 5000 AS hi FROM noise WHERE id <= ${n} / 100;
CREATE OR REPLACE TABLE t AS SELECT id * 10 + a % 10 AS k, d % 1000 AS v FROM noise;
-- without debug.costs=rows_per_bounding_row=2000000000

-- case top_k_table_of_extremes
SELECT COUNT(*), SUM((a.id + r.id) % 7) FROM a, LATERAL (SELECT id FROM t WHERE t.k BETWEEN a.k AND a.k + 1000000 ORDER BY v LIMIT 1) r;
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a AS k, b % 1000 AS w FROM noise;
CREATE OR REPLACE TABLE t AS SELECT id, c AS k, d % 1000 AS v FROM noise;
-- without debug.costs=scanned_peer_rows=2000000000

-- case top_k_second_bound_skipped
SELECT COUNT(*), SUM((a.id + t.id) % 7) FROM a ASOF JOIN t ON t.k > a.k AND t.v > a.w;
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a AS k, b % 1000 AS w FROM noise;
CREATE OR REPLACE TABLE t AS SELECT id, c AS k, d % 1000 AS v FROM noise;
-- without debug.costs=skipped_peer_rows=0

-- case top_k_unequal_tested
SELECT COUNT(*), SUM((a.id + r.id) % 7) FROM a, LATERAL (SELECT id FROM t WHERE t.id <> a.id ORDER BY ABS(t.k - a.k) LIMIT 1) r;
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a AS k, b % 1000 AS w FROM noise;
CREATE OR REPLACE TABLE t AS SELECT id, a AS k, d % 1000 AS v FROM noise;
-- without debug.costs=tested_equal_rows=0

-- case fold_dense_keys
SELECT a.g, COUNT(*), SUM(t.v) FROM a JOIN t ON t.k = a.k GROUP BY a.g;
-- given
CREATE OR REPLACE TABLE a AS SELECT a % 30000 AS k, b % 100 AS g FROM noise WHERE id <= ${n} / 2;
CREATE OR REPLACE TABLE t AS SELECT c % 30000 AS k, d % 1000 AS v FROM noise;
-- without debug.strategy=EagerAggregation

-- case fold_eager_aggregation
SELECT a.g, COUNT(*), SUM(t.v) FROM a JOIN t ON t.k = a.k GROUP BY a.g;
-- given
CREATE OR REPLACE TABLE a AS SELECT a % 3000 * 1009 AS k, b % 100 AS g FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % 3000 * 1009 AS k, d % 1000 AS v FROM noise WHERE id <= ${n} / 10;
-- without debug.strategy=LayeredFold

-- case fold_group_join
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, SUM(t.v) AS s
  FROM a LEFT JOIN t ON t.k = a.k GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, id * 1009 AS k FROM noise WHERE id <= ${n} / 20;
CREATE OR REPLACE TABLE t AS SELECT c % (${n} / 16) * 1009 AS k, d % 1000 AS v FROM noise;
-- without debug.strategy=EagerAggregation

-- case fold_nested_loop
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, SUM(t.v) AS s
  FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} / 2 AS lo, a % ${n} / 2 + ${n} / 3 AS hi FROM noise WHERE id <= 3;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v FROM noise;
-- without debug.strategy=VisitPairs

-- case fold_pairs_of_few_rows
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, SUM(t.v) AS s
  FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi AND t.v * 2 > a.id GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} / 2 AS lo, a % ${n} / 2 + ${n} / 3 AS hi FROM noise WHERE id <= 3;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v FROM noise;
-- without debug.strategy=LayeredFold

-- case fold_pairs_of_many_groups
SELECT a.g, t.g, COUNT(*), SUM(t.v) FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.g, t.g;
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + 50 AS hi, d % 12 AS g FROM noise WHERE id <= ${n} / 20;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v, b % 500 AS g FROM noise WHERE id <= ${n} / 20;
-- without debug.strategy=GroupedFold

-- case fold_split_for_extreme_value
SELECT COUNT(*), SUM(m), MAX(s) FROM (
  SELECT a.id, MEDIAN(t.x) AS m, SUM(a.x * t.x) AS s FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + 5000 AS hi, d % 1000 * 1e0 AS x FROM noise WHERE id <= ${n} / 20;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, IF(id = 7, 1e300, d % 1000) AS x FROM noise WHERE id <= ${n} / 20;
-- without debug.strategy=VisitPairs

-- case fold_presorted
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, SUM(t.v) + SUM(t.v) FILTER (WHERE t.k < a.lo + 100) + SUM(t.v) FILTER (WHERE t.k < a.lo + 1000) AS s
  FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + b % 50000 AS hi, d % 1000 AS g FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v, b % 1000 AS g FROM noise;
-- without debug.costs=fold_cached_rows=2000000000

-- case fold_shared_search
SELECT a.g, t.g, COUNT(*), SUM(t.v) FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.g, t.g;
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + b % 50000 AS hi, d % 12 AS g FROM noise WHERE id <= ${n} / 5;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v, b % 12 AS g FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=shared_search_rows=0

-- case fold_kept_groups
SELECT a.g, t.g, COUNT(*), SUM(t.v) FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.g, t.g;
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + b % 50000 AS hi, d % 12 AS g FROM noise WHERE id <= ${n} / 5;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v, b % 12 AS g FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=kept_group_rows=2000000000

-- case ranges_tested_pairs
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, SUM(t.v) AS s
  FROM a JOIN t ON t.g = a.g AND t.k BETWEEN a.lo AND a.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS g, b % 1000 AS lo, b % 1000 + 500 AS hi FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS g, d % 1000 AS k, b % 1000 AS v FROM noise;
-- without debug.costs=tested_pairs_per_row=0

-- case ranges_partitioned_search
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, SUM(t.v) AS s
  FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + b % 50000 AS hi, d % 1000 AS g FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v, b % 1000 AS g FROM noise;
-- without debug.costs=cached_sorted_keys=2000000000

-- case ranges_keys_in_order
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, SUM(t.v) AS s
  FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, id * 10 AS lo, id * 10 + 5000 AS hi FROM noise;
CREATE OR REPLACE TABLE t AS SELECT id * 10 + a % 10 AS k, d % 1000 AS v FROM noise;
-- without debug.costs=searched_segment_rows=2000000000

-- case ranges_partitioned_clusters
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, SUM(t.v) AS s
  FROM a JOIN t ON t.g = a.g AND t.k BETWEEN a.lo AND a.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + b % 50000 AS hi, d % 1000 AS g FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v, b % 1000 AS g FROM noise;
-- without debug.costs=scattered_clusters=0

-- case ranges_overlap
SELECT COUNT(*), SUM(s) FROM (
  SELECT a.id, COUNT(*) AS s
  FROM a JOIN t ON t.k <= a.hi AND a.lo <= t.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + b % 50000 - 10 AS hi FROM noise WHERE id <= ${n} / 5;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, c % ${n} + a % 100 AS hi FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=rows_per_inverted_interval=2000000000

-- case ranges_envelope
SELECT COUNT(*), SUM(s % 7) FROM (
  SELECT a.id, COUNT(*) AS s
  FROM a JOIN a t ON t.k BETWEEN a.k - 50000 AND a.k AND t.loaded <= a.loaded GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS k, a % ${n} + b % 20 AS loaded FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=pairs_per_doubtful_pair=2000000000

-- case ranges_cut_at_equal_keys
SELECT COUNT(*), SUM(s % 7) FROM (
  SELECT a.id, COUNT(*) AS s
  FROM a JOIN a t ON t.k BETWEEN a.k - 50000 AND a.k + 50000 AND t.id <> a.id GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS k FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=cut_range_holes=0

-- case ranges_two_values_first
SELECT COUNT(*) FROM a JOIN a t ON t.k < a.k AND t.x < a.x AND t.side <> a.side;
-- given
CREATE OR REPLACE TABLE a AS SELECT a % ${n} AS k, b AS x, c % 2 AS side FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=labels_split_first=0

-- case ranges_tested_before_a_tree
SELECT COUNT(*) FROM a JOIN a t ON t.k BETWEEN a.k - 25 AND a.k + 25 AND t.x < a.x AND t.y < a.y;
-- given
CREATE OR REPLACE TABLE a AS SELECT a % ${n} AS k, b AS x, c AS y FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=tree_pairs_per_row=0,tree_level_pairs_per_row=0,tested_pairs_per_row=0

-- case ranges_tested_below_a_tree
SELECT COUNT(*) FROM a JOIN a t ON t.k BETWEEN a.k - 300 AND a.k + 300 AND t.x < a.x AND t.y < a.y;
-- given
CREATE OR REPLACE TABLE a AS SELECT a % ${n} AS k, b AS x, c AS y FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=tree_level_pairs_per_row=0

-- case exists_among_the_first_pairs
SELECT COUNT(*) FROM a WHERE EXISTS (SELECT 1 FROM a t WHERE t.k BETWEEN a.k - 50000 AND a.k AND t.g <> a.g);
-- given
CREATE OR REPLACE TABLE a AS SELECT a % ${n} AS k, b % 100 AS g FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=first_tested_pairs=0

-- case fold_shared_windows
SELECT COUNT(*), SUM((x + y + z + top) % 7) FROM (
  SELECT a.id, SUM(t.v) FILTER (WHERE t.k > a.k - 1000) AS x, SUM(t.v) FILTER (WHERE t.k > a.k - 100000) AS y, SUM(t.v) AS z,
    MAX(t.v) FILTER (WHERE t.k > a.k - 100000) + MAX(t.v) AS top
  FROM a JOIN t ON t.g = a.g AND t.k <= a.k AND t.k > a.k - 500000 GROUP BY a.id) q;
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % 100 AS g, b % 1000000 AS k FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % 100 AS g, d % 1000000 AS k, b % 1000 AS v FROM noise;
-- without debug.costs=sharing_matches=1000

-- case fold_self_join_sort
SELECT COUNT(*), SUM((x + y) % 7) FROM (
  SELECT a.id, COUNT(*) FILTER (WHERE b.k > a.k - 100000) AS x, COUNT(*) AS y
  FROM t a JOIN t b ON b.g = a.g AND b.k <= a.k GROUP BY a.id) q;
-- given
CREATE OR REPLACE TABLE t AS SELECT id, LEAST(c % 5000, a % 5000) AS g, d * 1000003 + b AS k FROM noise;
-- without debug.costs=self_join_rows=2000000000

-- case distinct_plane
SELECT COUNT(*), SUM(n) FROM (
  SELECT a.id, COUNT(DISTINCT t.v) AS n FROM a JOIN t ON t.k <= a.hi AND a.lo <= t.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + b % 2000 AS hi FROM noise WHERE id <= ${n} / 10;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, c % ${n} + a % 2000 AS hi, d AS v FROM noise WHERE id <= ${n} / 10;
-- without debug.costs=planes=0

-- case distinct_holes
SELECT COUNT(*), SUM(n) FROM (
  SELECT a.id, COUNT(DISTINCT b.v) AS n FROM a JOIN a b ON b.lo <= a.hi AND a.lo <= b.hi AND a.id <> b.id GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS lo, a % ${n} + b % 4000 AS hi, d AS v FROM noise WHERE id <= ${n} / 10;
-- without debug.costs=holes_per_row=0

-- case distinct_narrow_frames
SELECT COUNT(*), SUM(n) FROM (
  SELECT COUNT(DISTINCT a % 1009) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 3 FOLLOWING EXCLUDE CURRENT ROW) AS n FROM noise);
-- without debug.costs=visited_distinct_rows=0

-- case distinct_bitmaps
SELECT COUNT(*), SUM(n) FROM (
  SELECT a.g, COUNT(DISTINCT t.v) AS n FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.g);
-- given
CREATE OR REPLACE TABLE a AS SELECT id / 2 AS g, a % ${n} AS lo, a % ${n} + b % 20000 AS hi FROM noise WHERE id <= ${n} / 10;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 100 AS v FROM noise WHERE id <= ${n} / 10;
-- without debug.costs=pairs_per_bitmap_row=1000000

-- case fold_standing_by
SELECT a.w, SUM(t.v) FROM a JOIN t ON t.id / 50 = a.id / 50 GROUP BY a.w;
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % 100 AS w FROM noise WHERE id <= ${n} / 5;
CREATE OR REPLACE TABLE t AS SELECT id, d % 1000 AS v FROM noise WHERE id <= ${n} / 5;
-- without debug.costs=standby_cluster_rows=2000000000

-- case fold_swapped
SELECT COUNT(*), SUM(s) FROM (SELECT SUM(t.v) AS s FROM a JOIN t ON t.k < a.k GROUP BY a.id / 5000, t.g);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS k FROM noise WHERE id <= 20000;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, d % 1000 AS v, b % 200 AS g FROM noise WHERE id <= 20000;
-- without debug.costs=swapped_fold_gain=2000000000

-- case fold_extreme_values
SELECT COUNT(*), MIN(s) FROM (SELECT SUM(a.x * t.x) AS s FROM a JOIN t ON t.k < a.k GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS k, b % 100 * 1e0 AS x FROM noise WHERE id <= 5000;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k, IF(id = 1, 1e300, d % 100) AS x FROM noise WHERE id <= 5000;
-- without debug.strategy=VisitPairs

-- case median_of_few_pairs
SELECT COUNT(*), SUM(m) FROM (SELECT a.id, MEDIAN(t.v) AS m FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.id);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % 1000000000 AS lo, a % 1000000000 + 200000000 / ${n} AS hi FROM noise;
CREATE OR REPLACE TABLE t AS SELECT c % 1000000000 AS k, d / 7e0 AS v FROM noise;
-- without debug.costs=grouped_pairs_per_row=0

-- case fold_ascending_keys
SELECT COUNT(*), SUM(s) FROM (
  SELECT COUNT(*) AS s FROM a CROSS JOIN (VALUES (10), (500), (9000)) w(len)
  JOIN t ON t.k BETWEEN a.k - w.len AND a.k GROUP BY a.id, w.len);
-- given
CREATE OR REPLACE TABLE a AS SELECT id, a % ${n} AS k FROM noise WHERE id <= ${n} / 3;
CREATE OR REPLACE TABLE t AS SELECT c % ${n} AS k FROM noise WHERE id <= ${n} / 3;
-- without debug.costs=ascending_key_rows=2000000000
