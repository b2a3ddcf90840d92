-- ${n} events as JSON: read from lines and from one array, and taken apart as text.
-- include noise.sql

-- setup
CREATE TABLE events AS
SELECT id, TIMESTAMP '2026-01-01' + (c % 31536000) * INTERVAL '1' SECOND AS ts,
  ['view', 'click', 'purchase'][1 + id % 3] AS kind, CAST(c % 100000 AS DOUBLE) / 100 AS total,
  {'name': 'user' || (c % 50000), 'age': 18 + c % 60} AS who,
  ['new', 'web', 'sale'][1 : c % 4] AS tags,
  [{'sku': 'sku-' || (c % 1000), 'qty': c % 7}, {'sku': 'sku-' || (id % 1000), 'qty': 1}][1 : id % 3] AS items
FROM noise;
COPY events TO '${tmp}/events.jsonl';
COPY events TO '${tmp}/events.json' (ARRAY true);
COPY (SELECT id, ts, kind, total, who.name AS name FROM events) TO '${tmp}/flat.jsonl';
CREATE TABLE documents AS SELECT to_json({'id': id, 'who': who, 'tags': tags, 'kind': kind}) AS j FROM events;

-- case lines_flat
SELECT kind, COUNT(*), MAX(id), MAX(ts), MAX(total), MAX(name) FROM '${tmp}/flat.jsonl' GROUP BY kind;

-- case lines_all_columns
SELECT kind, MAX(id), MAX(ts), MAX(total), MAX(who.name), SUM(who.age), SUM(len(tags)), SUM(items[1].qty)
FROM '${tmp}/events.jsonl' GROUP BY kind;

-- case lines_two_columns
SELECT kind, SUM(who.age) FROM '${tmp}/events.jsonl' GROUP BY kind;

-- case array_two_columns
SELECT kind, SUM(who.age) FROM '${tmp}/events.json' GROUP BY kind;

-- case extract
SELECT j ->> 'kind', SUM(CAST(j ->> '$.who.age' AS INTEGER)) FROM documents GROUP BY 1;
