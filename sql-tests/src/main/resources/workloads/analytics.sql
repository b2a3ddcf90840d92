-- Everyday analytics over a ride service: ${n} trips, and a wide table of telemetry with half as many rows.
-- Trips are stored roughly in order of time. A few cities, riders and drivers are much busier than the rest.
-- include noise.sql

-- setup
CREATE TABLE trips AS
SELECT id, rider, CAST(LEAST(b % 30000, c % 30000) AS INTEGER) AS driver,
       TIMESTAMP '2024-01-01 00:00:00' + (id * 63072000 / ${n} + a % 7200) * INTERVAL '1' SECOND AS started,
       CAST(120 + LEAST(a % 3600, d % 3600) AS INTEGER) AS seconds,
       CASE LEAST(b % 8, d % 8) WHEN 0 THEN 'Lisbon' WHEN 1 THEN 'São Paulo' WHEN 2 THEN 'Nairobi' WHEN 3 THEN 'Kraków'
            WHEN 4 THEN 'Osaka' WHEN 5 THEN 'Montréal' WHEN 6 THEN 'Perth' ELSE 'Reykjavík' END AS city,
       CASE WHEN c % 20 < 13 THEN 'card' WHEN c % 20 < 17 THEN 'wallet' WHEN c % 20 < 19 THEN 'cash' END AS payment,
       'Zone ' || CAST(LEAST(a % 900, c % 900) AS VARCHAR) AS pickup, 'Zone ' || CAST(d % 900 AS VARCHAR) AS dropoff,
       CAST(1 + c % 180 AS VARCHAR) || ' ' || SUBSTRING('Harbour Station Orchard Granite Meadows ', CAST(1 + 8 * (a % 5) AS INTEGER), 8)
         || 'Street, ' || CAST(10000 + b % 2000 AS VARCHAR) AS address,
       md5(CAST(rider AS VARCHAR)) AS device,
       'RideApp/' || CAST(3 + b % 4 AS VARCHAR) || '.' || CAST(d % 25 AS VARCHAR)
         || CASE WHEN rider % 3 = 0 THEN ' (iOS ' ELSE ' (Android ' END || CAST(11 + a % 7 AS VARCHAR) || '; build '
         || CAST(c % 90000 AS VARCHAR) || ')' AS agent,
       CAST(LEAST(b % 40000, d % 40000) AS DOUBLE PRECISION) / 1000 + 0.3 AS km,
       CAST((250 + LEAST(b % 9000, c % 9000)) * 0.01 AS DECIMAL(10, 2)) AS fare,
       CASE WHEN d % 5 = 0 THEN CAST((a % 1500) * 0.01 AS DECIMAL(10, 2)) END AS tip,
       CASE WHEN a % 10 < 4 THEN CAST(GREATEST(b % 5, c % 5) + 1 AS SMALLINT) END AS rating,
       CASE WHEN b % 12 = 0 THEN 'SAVE' || CAST(d % 400 AS VARCHAR) END AS coupon
FROM (SELECT *, 7000000000 + 9973 * LEAST(a % ${n}, d % ${n}) AS rider FROM noise) r;
CREATE TABLE telemetry AS
SELECT id, CAST(d % 2000 AS INTEGER) AS vehicle,
       CAST((c / 1 + a) % 2 AS INTEGER) AS s00,
       CASE WHEN (a / 3) % 10 < 3 THEN CAST((b / 2 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s01,
       CAST((c / 3 + a) % 10 AS INTEGER) AS s02,
       CASE WHEN (a / 5) % 10 < 5 THEN CAST((b / 4 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s03,
       CAST((c / 5 + a) % 250 AS INTEGER) AS s04,
       CASE WHEN (a / 7) % 10 < 7 THEN CAST((b / 6 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s05,
       CAST((c / 7 + a) % 60000 AS INTEGER) AS s06,
       CASE WHEN (a / 9) % 10 < 9 THEN CAST((b / 8 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s07,
       CAST((c / 9 + a) % 2 AS INTEGER) AS s08,
       CASE WHEN (a / 11) % 10 < 3 THEN CAST((b / 10 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s09,
       CAST((c / 11 + a) % 10 AS INTEGER) AS s10,
       CASE WHEN (a / 13) % 10 < 5 THEN CAST((b / 12 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s11,
       CAST((c / 13 + a) % 250 AS INTEGER) AS s12,
       CASE WHEN (a / 15) % 10 < 7 THEN CAST((b / 14 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s13,
       CAST((c / 15 + a) % 60000 AS INTEGER) AS s14,
       CASE WHEN (a / 17) % 10 < 9 THEN CAST((b / 16 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s15,
       CAST((c / 17 + a) % 2 AS INTEGER) AS s16,
       CASE WHEN (a / 19) % 10 < 3 THEN CAST((b / 18 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s17,
       CAST((c / 19 + a) % 10 AS INTEGER) AS s18,
       CASE WHEN (a / 21) % 10 < 5 THEN CAST((b / 20 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s19,
       CAST((c / 21 + a) % 250 AS INTEGER) AS s20,
       CASE WHEN (a / 23) % 10 < 7 THEN CAST((b / 22 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s21,
       CAST((c / 23 + a) % 60000 AS INTEGER) AS s22,
       CASE WHEN (a / 25) % 10 < 9 THEN CAST((b / 24 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s23,
       CAST((c / 25 + a) % 2 AS INTEGER) AS s24,
       CASE WHEN (a / 27) % 10 < 3 THEN CAST((b / 26 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s25,
       CAST((c / 27 + a) % 10 AS INTEGER) AS s26,
       CASE WHEN (a / 29) % 10 < 5 THEN CAST((b / 28 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s27,
       CAST((c / 29 + a) % 250 AS INTEGER) AS s28,
       CASE WHEN (a / 31) % 10 < 7 THEN CAST((b / 30 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s29,
       CAST((c / 31 + a) % 60000 AS INTEGER) AS s30,
       CASE WHEN (a / 33) % 10 < 9 THEN CAST((b / 32 + d) % 20000 AS DOUBLE PRECISION) / 100 END AS s31
FROM noise WHERE id % 2 = 0;

-- case totals
SELECT COUNT(*), SUM(fare), SUM(fare + COALESCE(tip, 0)), AVG(km), MAX(seconds), AVG(rating) FROM trips;

-- case by_city_and_payment
SELECT city, payment, COUNT(*), SUM(fare), AVG(km / seconds * 3600), MIN(fare), MAX(km)
FROM trips GROUP BY city, payment ORDER BY city, payment NULLS LAST;

-- case by_driver
SELECT driver, COUNT(*) AS n, SUM(fare) AS earned, AVG(rating) FROM trips
GROUP BY driver HAVING COUNT(rating) > 0 ORDER BY earned DESC, driver LIMIT 25;

-- case by_route
SELECT pickup, dropoff, COUNT(*) AS n, AVG(seconds) FROM trips GROUP BY pickup, dropoff ORDER BY n DESC, pickup, dropoff LIMIT 20;

-- case trips_a_rider
SELECT n, COUNT(*), SUM(spent) FROM (SELECT rider, COUNT(*) AS n, SUM(fare) AS spent FROM trips GROUP BY rider) r GROUP BY n ORDER BY n;

-- case by_device
SELECT device, SUM(fare) AS spent, MAX(km) FROM trips GROUP BY device ORDER BY spent DESC, device LIMIT 10;

-- case by_city_and_address
SELECT city, address, COUNT(*) AS n FROM trips GROUP BY city, address ORDER BY n DESC, city, address LIMIT 10;

-- case subtotals
SELECT city, EXTRACT(YEAR FROM started) AS y, EXTRACT(QUARTER FROM started) AS q, SUM(fare), COUNT(tip) FROM trips
GROUP BY ROLLUP (city, EXTRACT(YEAR FROM started), EXTRACT(QUARTER FROM started)) ORDER BY 1 NULLS LAST, 2 NULLS LAST, 3 NULLS LAST;

-- case spread_of_fares
SELECT city, MEDIAN(km), QUANTILE_CONT(seconds, 0.95), STDDEV_SAMP(km), REGR_SLOPE(seconds, km) FROM trips GROUP BY city ORDER BY city;

-- case monthly_riders
SELECT CAST(date_trunc('month', started) AS DATE) AS m, COUNT(DISTINCT rider), COUNT(DISTINCT driver) FROM trips GROUP BY 1 ORDER BY 1;

-- case distinct_devices
SELECT COUNT(DISTINCT device), COUNT(DISTINCT coupon) FROM trips WHERE km > 2;

-- case riders_who_left
SELECT COUNT(*) FROM (SELECT rider FROM trips WHERE started < TIMESTAMP '2025-01-01 00:00:00'
                      EXCEPT SELECT rider FROM trips WHERE started >= TIMESTAMP '2025-01-01 00:00:00') r;

-- case latest_trips
SELECT id, city, address, fare FROM trips WHERE payment = 'cash' ORDER BY started DESC, id LIMIT 50;

-- case best_tips
SELECT id, driver, tip, device FROM trips ORDER BY tip / fare DESC NULLS LAST, id LIMIT 100;

-- case page_of_addresses
SELECT id, address FROM trips ORDER BY address DESC, id LIMIT 20 OFFSET 2000;

-- case sorted_ledger
CREATE TEMPORARY TABLE result AS SELECT id, city, driver, started, fare, tip, payment FROM trips ORDER BY city, driver, started, id;
-- check
SELECT id FROM result LIMIT 5 OFFSET 1000;
-- reset
DROP TABLE result;

-- case idle_time
SELECT city, AVG(idle) FROM (
  SELECT city, date_diff('minute', LAG(started) OVER (PARTITION BY driver ORDER BY started, id), started) AS idle FROM trips) t
GROUP BY city ORDER BY city;

-- case first_trips
SELECT payment, COUNT(*), SUM(fare) FROM (
  SELECT payment, fare, ROW_NUMBER() OVER (PARTITION BY device ORDER BY started, id) AS place FROM trips) t
WHERE place = 1 GROUP BY payment ORDER BY payment NULLS LAST;

-- case longest_from_each_zone
SELECT COUNT(*), SUM(km) FROM (SELECT km, RANK() OVER (PARTITION BY pickup ORDER BY km DESC) AS place FROM trips) t WHERE place <= 5;

-- case above_own_average
SELECT COUNT(*), SUM(fare) FROM (SELECT fare, AVG(seconds) OVER (PARTITION BY driver) AS usual, seconds FROM trips) t WHERE seconds > 2 * usual;

-- case rolling_rating
SELECT COUNT(*) FROM (
  SELECT AVG(rating) OVER (PARTITION BY driver ORDER BY id ROWS 19 PRECEDING) AS recent,
         SUM(fare) OVER (PARTITION BY driver ORDER BY id) AS earned FROM trips) t
WHERE recent < 3.51 AND earned > 100;

-- case app_versions
SELECT split_part(split_part(agent, ' ', 1), '/', 2) AS v, COUNT(*), COUNT(*) FILTER (WHERE agent LIKE '%iOS%') FROM trips GROUP BY 1 ORDER BY 1;

-- case postcodes
SELECT CAST(RIGHT(address, 5) AS INTEGER) / 100 AS area, COUNT(*), MAX(LENGTH(address)) FROM trips
WHERE LOWER(address) LIKE '%station%' GROUP BY 1 ORDER BY 1;

-- case builds
SELECT regexp_extract(agent, '(iOS|Android) ([0-9]+)', 2) AS os, AVG(fare) FROM trips WHERE city = 'Nairobi' GROUP BY 1 ORDER BY 1;

-- case rush_hours
SELECT EXTRACT(ISODOW FROM started) AS d, EXTRACT(HOUR FROM started + seconds * INTERVAL '1' SECOND) AS h, COUNT(*), AVG(seconds)
FROM trips GROUP BY 1, 2 ORDER BY 1, 2;

-- case daily_report
SELECT strftime(started, '%d/%m/%Y') AS d, SUM(fare) AS takings FROM trips GROUP BY 1 ORDER BY takings DESC, d LIMIT 10;

-- case coupons
SELECT COALESCE(coupon, 'none') AS code, COUNT(*), COUNT(tip), AVG(tip), SUM(CASE WHEN rating IS NULL THEN 1 ELSE 0 END), MIN(rating)
FROM trips GROUP BY 1 ORDER BY 1;

-- case sensor_profile
SELECT COUNT(s00), AVG(s00), MAX(s00), COUNT(s01), AVG(s01), MAX(s01), COUNT(s02), AVG(s02), MAX(s02), COUNT(s03), AVG(s03), MAX(s03),
       COUNT(s04), AVG(s04), MAX(s04), COUNT(s05), AVG(s05), MAX(s05), COUNT(s06), AVG(s06), MAX(s06), COUNT(s07), AVG(s07), MAX(s07),
       COUNT(s08), AVG(s08), MAX(s08), COUNT(s09), AVG(s09), MAX(s09), COUNT(s10), AVG(s10), MAX(s10), COUNT(s11), AVG(s11), MAX(s11),
       COUNT(s12), AVG(s12), MAX(s12), COUNT(s13), AVG(s13), MAX(s13), COUNT(s14), AVG(s14), MAX(s14), COUNT(s15), AVG(s15), MAX(s15)
FROM telemetry;

-- case sensors_by_vehicle
SELECT vehicle, SUM(s08), SUM(s09), SUM(s10), SUM(s11), SUM(s12), SUM(s13), SUM(s14), SUM(s15),
       SUM(s16), SUM(s17), SUM(s18), SUM(s19), SUM(s20), SUM(s21), SUM(s22), SUM(s23),
       SUM(s24), SUM(s25), SUM(s26), SUM(s27), SUM(s28), SUM(s29), SUM(s30), SUM(s31)
FROM telemetry GROUP BY vehicle ORDER BY vehicle LIMIT 10;

-- case worst_readings
SELECT * FROM telemetry WHERE s00 = 1 AND s03 IS NOT NULL ORDER BY s03 + COALESCE(s05, 0) DESC, id LIMIT 30;
