-- Reading and writing ${n} rows of lists, structs and maps. Both engines read the file that is written last, DuckDB's.
-- include noise.sql

-- setup
CREATE TABLE events AS
SELECT id,
       CASE WHEN a % 20 > 0 THEN [a % 1000, b % 1000, c, d, id, a % 7, b, 1][1:CAST(c % 9 AS INTEGER)] END AS scores,
       ['tag-' || CAST(a % 50 AS VARCHAR), 'tag-' || CAST(b % 500 AS VARCHAR), 'new', 'sale'][1:CAST(d % 5 AS INTEGER)] AS tags,
       CASE WHEN b % 20 > 0 THEN
         {'name': 'user-' || CAST(d % 50000 AS VARCHAR), 'age': CAST(a % 80 AS INTEGER),
          'home': {'lat': CAST(c % 1000003 AS DOUBLE) / 997, 'zip': CAST(b % 9000 AS INTEGER)}} END AS who,
       [{'sku': 'sku-' || CAST(a % 5000 AS VARCHAR), 'qty': CAST(b % 9 AS INTEGER)},
        {'sku': 'sku-' || CAST(c % 5000 AS VARCHAR), 'qty': CAST(d % 9 AS INTEGER)},
        {'sku': 'gift', 'qty': 1}][1:CAST(a % 4 AS INTEGER)] AS items,
       MAP {'views': a % 100, 'clicks': b % 10} AS counts
FROM noise;
COPY events TO '${tmp}/events.parquet';

-- case struct_fields
SELECT who.age, COUNT(*), MAX(who.home.zip) FROM '${tmp}/events.parquet' GROUP BY 1;

-- case whole_struct
SELECT COUNT(*), MAX(who).name FROM '${tmp}/events.parquet';

-- case element_of_numbers
SELECT SUM(scores[2]), COUNT(scores) FROM '${tmp}/events.parquet';

-- case element_of_text
SELECT tags[2], COUNT(*) FROM '${tmp}/events.parquet' GROUP BY 1;

-- case element_of_structs
SELECT SUM(items[2].qty), MAX(items[1].sku) FROM '${tmp}/events.parquet';

-- case map_lookup
SELECT SUM(counts['clicks']) FROM '${tmp}/events.parquet';

-- case whole_lists
SELECT SUM(list_sum(scores)), MAX(list_max(tags)) FROM '${tmp}/events.parquet';

-- case lengths
SELECT SUM(len(scores)), SUM(len(tags)), SUM(len(items)) FROM '${tmp}/events.parquet';

-- case unnested
SELECT item.sku, SUM(item.qty) FROM (SELECT unnest(items) AS item FROM '${tmp}/events.parquet') t GROUP BY 1;

-- case filtered
SELECT SUM(scores[1]), MAX(items[1].sku) FROM '${tmp}/events.parquet' WHERE who.age = 42;

-- case load
CREATE TABLE loaded AS SELECT * FROM '${tmp}/events.parquet';
-- check
SELECT COUNT(*), SUM(scores[3]), MAX(tags[2]), MAX(who.name), SUM(items[2].qty), SUM(counts['views']) FROM loaded;
-- reset
DROP TABLE loaded;

-- case write
COPY events TO '${tmp}/written.parquet';
-- check
SELECT COUNT(*), SUM(scores[3]), MAX(tags[2]), MAX(who.name), SUM(items[2].qty), SUM(counts['views']) FROM '${tmp}/written.parquet';
