-- The table noise: ${n} rows, each with four pseudo-random numbers that both engines compute alike from ${seed}.

-- setup
CREATE TABLE noise0 AS
SELECT CAST(i AS BIGINT) AS id, (CAST(i AS BIGINT) * 48271 + ${seed} * 7919) % 2147483647 AS x FROM generate_series(1, ${n}) AS g(i);
CREATE TABLE noise1 AS SELECT id, (x * x + 12345) % 2147483647 AS x FROM noise0;
CREATE TABLE noise AS
SELECT id, (x * x + 1) % 2147483647 AS a, ((x + 977) * (x + 31)) % 2147483629 AS b,
       ((x + 7) * (x + 104729)) % 2147483587 AS c, ((x + 65537) * (x + 3)) % 2147483579 AS d
FROM noise1;
