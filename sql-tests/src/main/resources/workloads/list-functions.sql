-- Functions of lists. Each row has up to 8 numbers, up to 5 tags and a vector of 16 doubles.
-- Each element is drawn on its own, because a function is computed only once for lists that repeat.

-- setup
CREATE TABLE t AS
SELECT id, x % 1000003 AS k, CAST(x % 1000003 AS DOUBLE PRECISION) / 997 AS p,
       list_transform(range(x % 9), lambda i: (x + i * 7919) * (x % 65521 + i) % 2147483647 % 100000) AS n,
       list_transform(range(x % 6), lambda i: 'tag' || ((x + i * 31) * (x % 65519 + i) % 2147483647 % 500)) AS tags,
       list_transform(range(16), lambda i: CAST((x + i) * (x % 65497 + i) % 2147483647 % 64 AS DOUBLE PRECISION)) AS v,
       'eu,' || (x % 100000) || ',west,' || id AS line
FROM (SELECT id, (y * y + 12345) % 2147483647 AS x
      FROM (SELECT CAST(i AS BIGINT) AS id, (CAST(i AS BIGINT) * 48271 + ${seed} * 7919) % 2147483647 AS y
            FROM generate_series(1, ${n}) AS g(i)) a) b;

-- case subscript
SELECT SUM(n[2]), MAX(tags[-1]) FROM t;

-- case contains
SELECT COUNT(*) FROM t WHERE list_contains(tags, 'tag7') OR list_contains(n, 7);

-- case overlap
SELECT COUNT(*) FROM t WHERE tags && ['tag1', 'tag2', 'tag3'];

-- case transform_and_filter
SELECT SUM(len(list_filter(list_transform(n, lambda e: e + k), lambda e: e % 2 = 0))) FROM t;

-- case sum
SELECT SUM(list_sum(n)), SUM(list_max(n)) FROM t;

-- case sort
SELECT SUM(list_sort(n)[1]) FROM t;

-- case distinct
SELECT SUM(len(list_distinct(tags))) FROM t;

-- case dot_product
SELECT SUM(list_dot_product(v, v)) FROM t;

-- case split_and_join
SELECT SUM(length(array_to_string(string_split(line, ',')[2:], '/'))) FROM t;

-- case make_map
SELECT SUM(MAP {'a': k, 'b': id, line: 1}['b']) FROM t;

-- case contains_in_subquery
SELECT COUNT(*) FROM t WHERE list_contains((SELECT list(7 * id) FROM t WHERE id <= 1000), k);

-- case printf
SELECT SUM(length(printf('%08d %.2f %s', id, p, line))) FROM t;
