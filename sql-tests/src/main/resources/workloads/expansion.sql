-- UNNEST, correlated series, PIVOT and UNPIVOT. A row of t has from 0 to 8 elements or terms.

-- setup
CREATE TABLE t AS
SELECT id, x % 9 AS n, x % 1000 AS k, x % 12 AS month, x % 365 AS day, x % 1009 AS a, x % 1013 AS b, x % 1019 AS c,
       TIMESTAMP '2026-01-01' + (x % 365) * INTERVAL '1' DAY AS came,
       range(x % 1000, x % 1000 + x % 9) AS numbers,
       list_transform(range(x % 9), lambda i: 'tag' || CAST((x + i) % 500 AS VARCHAR)) AS tags,
       list_transform(range(x % 9), lambda i: {'sku': 'sku' || CAST((x + i) % 5000 AS VARCHAR), 'qty': i}) AS items
FROM (SELECT id, (y * y + 12345) % 2147483647 AS x
      FROM (SELECT i AS id, (i * 48271 + ${seed} * 7919) % 2147483647 AS y FROM generate_series(1, ${n}) AS g(i)) a) b;

-- case series_integers
SELECT COUNT(*), SUM(i + k) FROM t, generate_series(1, t.n) AS g(i);

-- case series_nights
SELECT COUNT(*), MAX(guests) FROM (
  SELECT night, COUNT(*) AS guests
  FROM (SELECT unnest(generate_series(came, came + n * INTERVAL '1' DAY, INTERVAL '1' DAY)) AS night FROM t) s
  GROUP BY night) z;

-- case series_long
SELECT COUNT(*), SUM(i % 7) FROM (SELECT k FROM t WHERE id <= 10) s, range(${n} + k) AS g(i);

-- case unnest_numbers
SELECT COUNT(*), SUM(v + k) FROM t, UNNEST(t.numbers) AS u(v);

-- case unnest_select_list
SELECT COUNT(*), SUM(v + k) FROM (SELECT k, unnest(numbers) AS v FROM t) s;

-- case unnest_text
SELECT COUNT(*), MAX(uses) FROM (SELECT tag, COUNT(*) AS uses FROM (SELECT unnest(tags) AS tag FROM t) s GROUP BY tag) z;

-- case unnest_structs
SELECT COUNT(*), MAX(total) FROM (
  SELECT item.sku, SUM(item.qty) AS total FROM (SELECT unnest(items) AS item FROM t) s GROUP BY 1) z;

-- case unnest_left_ordinality
SELECT COUNT(*), SUM(v * place) FROM t LEFT JOIN UNNEST(t.numbers) WITH ORDINALITY AS u(v, place) ON true;

-- case unnest_subquery
SELECT SUM((SELECT MAX(v) FROM UNNEST(t.numbers) AS u(v))) FROM t;

-- case unnest_exists
SELECT COUNT(*) FROM t WHERE EXISTS (SELECT 1 FROM UNNEST(t.tags) AS u(tag) WHERE tag = 'tag7');

-- case pivot_months
SELECT COUNT(*), SUM("0"), SUM("11") FROM (PIVOT t ON month USING SUM(a) GROUP BY k) p;

-- case pivot_days
SELECT COUNT(DISTINCT p.k), SUM(value) FROM (UNPIVOT (PIVOT t ON day USING SUM(a) GROUP BY k) ON COLUMNS(* EXCLUDE (k))) p;

-- case unpivot
SELECT name, SUM(value) FROM (UNPIVOT (SELECT id, a, b, c FROM t) ON a, b, c) u GROUP BY name ORDER BY name;
