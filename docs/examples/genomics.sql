-- A genomicist's annotation: the peaks that overlap each gene, and the gene nearest to each variant.
-- Run this from the project's root: ./rangefold docs/examples/genomics.sql

-- Made-up data on four chromosomes. As in BED files, an interval includes its start and excludes its stop.
CREATE TABLE genes AS
SELECT 'G' || i AS gene, 'chr' || (1 + i % 4) AS chrom, start, start + 2000 + i * i % 400000 AS stop
FROM (SELECT i, i * 2654435761 % 100000000 AS start FROM generate_series(1::BIGINT, 20000) AS g(i)) AS g;
CREATE TABLE peaks AS
SELECT i AS id, 'chr' || (1 + i % 4) AS chrom, start, start + 200 + i * i % 3000 AS stop, i * 7919 % 1009 AS score, i % 97 AS donor
FROM (SELECT i, i * i * 40503 % 99999989 AS start FROM generate_series(1::BIGINT, 200000) AS g(i)) AS p;
CREATE TABLE variants AS
SELECT i AS id, 'chr' || (1 + i % 4) AS chrom, i * i * 69621 % 99999971 AS pos FROM generate_series(1::BIGINT, 100000) AS g(i);

-- Which genes share the most bases with peaks, and from how many donors are those peaks?
SELECT g.gene, COUNT(*) AS peaks, SUM(LEAST(g.stop, p.stop) - GREATEST(g.start, p.start)) AS bases,
       COUNT(DISTINCT p.donor) AS donors, MEDIAN(p.score) AS usual_score
FROM genes g JOIN peaks p ON p.chrom = g.chrom AND p.start < g.stop AND g.start < p.stop
GROUP BY g.gene ORDER BY bases DESC, g.gene LIMIT 5;

-- Which are the two strongest peaks in each gene?
SELECT g.gene, p.id, p.score
FROM genes g JOIN peaks p ON p.chrom = g.chrom AND p.start < g.stop AND g.start < p.stop
QUALIFY ROW_NUMBER() OVER (PARTITION BY g.gene ORDER BY p.score DESC, p.id) <= 2
ORDER BY g.gene, p.score DESC, p.id LIMIT 6;

-- Which gene starts nearest to each variant, on either side?
SELECT v.id, n.gene, n.start - v.pos AS distance
FROM variants v, LATERAL (
  SELECT gene, start FROM genes g WHERE g.chrom = v.chrom ORDER BY ABS(g.start - v.pos), gene LIMIT 1) AS n
ORDER BY v.id LIMIT 5;
