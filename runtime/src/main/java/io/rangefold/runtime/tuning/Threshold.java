package io.rangefold.runtime.tuning;

/**
 * A size at which the runtime changes its method. None changes an answer. A path that only large
 * inputs take must be chosen by one of these, because the fuzzers reach it by shrinking them.
 */
public enum Threshold {
  // Threads and memory.

  /**
   * The one guess at the size of a core's second-level cache. Every threshold that is written with
   * {@code onePer} follows it, unless it is given a value of its own.
   */
  CACHE_BYTES(2 << 20, 1),
  /** The fewest batches in a morsel. */
  MORSEL_BATCHES(4, 1),
  /** The most batches in a morsel. */
  MAX_MORSEL_BATCHES(32, 1),
  /** The morsels into which each thread's share of an input is cut, so that all end together. */
  MORSELS_PER_THREAD(8, 1),
  /** The fewest rows that are worth a task in a pass over an array. */
  TASK_ROWS(1 << 13, 1),
  /**
   * Arrays of this length are recycled. They may then be longer than was asked, hold anything at
   * first, and be overwritten once they are freed.
   */
  RECYCLED_LENGTH(1 << 13, 0),
  /** The largest grant, in pages of 4 KiB. Unless it is shrunk, only the budget limits one. */
  GRANT_PAGES(Integer.MAX_VALUE, 1),
  /** The most batches that a thread reads ahead of a result's consumer. */
  READ_AHEAD_BATCHES(96, 1),
  /** A projection that has made this many bytes of text ends its batch. */
  BATCH_TEXT_BYTES(1 << 20, 1),
  /** With no more input rows than this for each thread, an expansion is split by its values. */
  SPLIT_EXPAND_ROWS(1 << 12, 0),
  /** An expansion that has stored this many places or terms gives their rows before it goes on. */
  EXPAND_STORED_VALUES(1 << 16, 1),
  /** The lists of a dictionary are decoded once the rows have had its bytes this many times. */
  LIST_REPEATS(2, 0),
  /** The most bytes that such a dictionary may have. */
  DECODED_LIST_BYTES(8 << 20, 0),
  /** A list that keeps coming is indexed, which costs about as much as so many scans of it. */
  LIST_SCANS(3, 0),
  /** Reading a value of up to so many bytes again costs less than knowing that it is the same. */
  RECOGNIZED_BYTES(128, 0),
  /** The most bytes in a thread's buffer. A batch with more text is copied in parts. */
  BUFFER_BYTES(4 << 20, 64),
  /** The most bytes in a table of groups or of top rows. Its text is one array, which doubles. */
  GROWING_TEXT_BYTES(1 << 30, 1 << 13),
  /** The most partitions into which one pass splits rows on disk. */
  SPILL_PARTITIONS(512, 2),

  // Tables.

  /** The most rows that keep a column of words under half of the G1 collector's least region. */
  CHUNK_ROWS(60 << 10, 4),
  /** Rewriting a chunk of so few rows costs less than the statement that adds one. */
  TINY_CHUNK_ROWS(64, 0),
  /** A small chunk is merged with those after it only if it is at most this many times as long. */
  COMPACTION_RATIO(4, 1),
  /** A change of up to this percentage of a chunk's rows edits its packed bytes. */
  PATCHED_PERCENT(50, 0),
  /**
   * So many of a chunk's whole words, and at most a quarter, may change before the others are
   * copied.
   */
  OVERLAID_ROWS(4096, 0),
  /** The most strings in a dictionary that all chunks of a column share. */
  SHARED_STRINGS(1 << 19, 1),
  /** Up to this size a dictionary is pooled even if nothing suggests that its strings repeat. */
  SMALL_DICTIONARY(4096, 0),
  /** After so many rows, a chunk's text is no longer pooled if it hardly repeats. */
  POOLING_TRIAL_ROWS(8192, 1),
  /** The repeats that pass that trial. A column of 250,000 different values shows about so many. */
  POOLING_TRIAL_REPEATS(128, 0),
  /** The strings that a change may pool for each of its rows, which keeps small changes cheap. */
  POOLED_STRINGS_PER_ROW(8, 0),
  /** A scan of more rows than this samples them to estimate how many pass its filters. */
  UNSAMPLED_ROWS(4096, 0),
  /** A scan judges a filter by so many rows. */
  FILTER_TRIAL_ROWS(4096, 1),
  /** A scan reorders its filters after so many batches. */
  FILTER_REORDER_BATCHES(16, 1),
  /** A dynamic filter that removes little is left out of so many batches. */
  FILTER_REST_BATCHES(128, 1),
  /** A dynamic filter removes little if a greater percentage of rows passes it. */
  FILTER_REST_PERCENT(75, 0),
  /** A filter on text costs about as much as this many on integers. */
  TEXT_FILTER_COST(8, 1),
  /** A range that spares no filter is tested on packed words if it removes this percentage. */
  PACKED_RANGE_PERCENT(62, 0),
  /** The fewest rows of a sorted column in which blocks are tested against a dynamic filter. */
  BLOCK_SKIPPING_ROWS(128, 1),
  /** The blocks that fail are skipped if they are this percentage of all. */
  SKIPPED_BLOCK_PERCENT(75, 0),
  /** The most integers for which a condition is tabulated. */
  TABULATED_WORDS(1 << 16, 1),
  /** A condition on integers is tabulated only if there are this many rows for each. */
  ROWS_PER_TABULATED_WORD(32, 1),
  /** The same for strings, whose tests cost more. */
  ROWS_PER_TABULATED_STRING(6, 1),

  // Hash tables.

  /** Keys with up to this many combinations are always looked up in an array. */
  DIRECT_CODES(onePer(32), 1),
  /** At this sparseness such an array takes as much memory as a hash table that has just grown. */
  DIRECT_CODES_PER_KEY(8, 0),
  /** The most one-word keys for which the simplest hash table does best. */
  WORD_INDEX_KEYS(onePer(256), 0),
  /** Keys that pack into so many bits are kept in a hash table's buckets, if there is room. */
  PACKED_KEY_BITS(62, 0),
  /** Larger dictionaries seldom repeat a code, and a memo of their codes would miss the cache. */
  MEMO_STRINGS(onePer(8), 0),
  /** Up to this size a table stays in the cache, and is kept emptier to avoid collisions. */
  SPARSE_TABLE_KEYS(onePer(128), 1),

  /** The strings of a larger dictionary are prefetched. */
  CACHED_STRINGS(onePer(512), 0),
  /** The fewest strings of a batch that are worth looking up among the recent short ones. */
  SHORT_STRING_ROWS(512, 1),
  /** The most short strings whose numbers are remembered. */
  SHORT_STRINGS(onePer(128), 0),
  /** The most integer keys that are their own numbers in a join, if they leave no gap. */
  DENSE_JOIN_KEYS(Integer.MAX_VALUE, 0),
  /**
   * A join looks up a dictionary's strings, and not its rows', if there are so many rows for each.
   */
  ROWS_PER_JOINED_STRING(2, 1),
  /** A join's integer keys with up to this many combinations are always numbered by a bitmap. */
  BITMAP_CODES(1 << 18, 0),
  /** At this sparseness that bitmap is about as large as a hash table. */
  BITMAP_CODES_PER_ROW(128, 0),
  /** One thread numbers up to this many join keys, in a table that stays in the cache. */
  FEW_JOIN_KEYS(onePer(16), 0),
  /** If hardly any of the first so many join keys repeat, there will be more than a few. */
  SAMPLED_JOIN_KEYS(1 << 14, 0),
  /** The logarithm of the fewest rows in a partition of a join's hash table. */
  HASH_PARTITION_ROW_BITS(13, 0),
  /** The bits of a hash that such a table compares. Among 100,000 keys, two share all 32. */
  HASH_TAG_BITS(32, 1),

  // Joins.

  /** The sides change places if the probe side has under this percentage of the other's rows. */
  SWAPPED_SIDES_PERCENT(33, 0),
  /** The same if only its keys are unique, so that it would need no ordering as the build side. */
  SWAPPED_UNIQUE_PERCENT(285, 0),
  /** A scan is given a range of keys as a filter only if its own is this many times as wide. */
  RANGE_FILTER_REDUCTION(4, 1),
  /** A dynamic filter is built only for a scan that has this many rows for each of its keys. */
  ROWS_PER_FILTER_KEY(2, 0),
  /**
   * A scan of so many rows is given the key of a build side of one row, to compare with its own.
   */
  SINGLE_KEY_ROWS(4096, 0),
  /** No dynamic filter is built from keys that fill over this percentage of a column's range. */
  FILTER_KEY_PERCENT(90, 0),
  /** A dynamic filter rules out a block of sorted rows at once only if it spans fewer integers. */
  FILTER_BLOCK_SPAN(512, 0),
  /** A dynamic filter has at least this many bits for each key. */
  FILTER_BITS_PER_KEY(32, 1),
  /** A dynamic filter of so many bits stays in the cache, however few are set. */
  CACHED_FILTER_BITS(onePer(0.25), 1),
  /** A scan is given the span of the other side's bounds only if it is this many times as long. */
  ROWS_PER_BOUNDING_ROW(16, 0),
  /** Testing every row of a cluster up to this size costs less than searching it. */
  TESTED_CLUSTER_ROWS(8, 1),
  /** A cluster of more rows than this is searched, however small the others are. */
  MAX_TESTED_CLUSTER_ROWS(64, 1),
  /** Up to this many pairs for each row, testing them costs less than sorting. */
  TESTED_PAIRS_PER_ROW(2, 0),
  /** A range tree costs about as much as testing this many pairs for each row. */
  TREE_PAIRS_PER_ROW(32, 0),
  /** One more level of that tree, or one more sort, spares more than it costs from this many. */
  TREE_LEVEL_PAIRS_PER_ROW(4, 0),
  /** A bound is applied by its envelope if that leaves in doubt at most one pair in so many. */
  PAIRS_PER_DOUBTFUL_PAIR(16, 1),
  /**
   * A range is cut at no more than so many rows whose key must differ from its own, but does not.
   */
  CUT_RANGE_HOLES(12, 0),
  /** A key that must differ, and has at most so many values, is applied ahead of further bounds. */
  LABELS_SPLIT_FIRST(2, 0),
  /** A top-k join tests {@code <>} on its way through a range if no value has more rows. */
  TESTED_EQUAL_ROWS(256, 0),
  /** A row that needs only one match tests so many pairs before it searches for one. */
  FIRST_TESTED_PAIRS(4, 0),
  /** From this cluster size, a few morsels of the probe side may hold most of the pairs. */
  HOT_CLUSTER_ROWS(4096, 2),
  /** From this cluster size, a join that was planned for unique keys gives way to a fold. */
  STANDBY_CLUSTER_ROWS(32, 2),
  /** The most probe rows that are held so that threads can share a hot cluster. */
  BALANCED_PROBE_ROWS(1 << 21, 0),
  /** A build side of more words than this misses the cache. */
  CACHED_BUILD_WORDS(onePer(8), 0),
  /** The probe side is partitioned only if it reads runs of this length from such a side. */
  REREAD_RUN_ROWS(16, 1),
  /** The probe side is partitioned only if it reads each run of the build side this many times. */
  REREADS(4, 1),
  /** A partitioned probe side is held, so it may have at most this many rows for a build row. */
  PARTITIONED_PROBE_ROWS(2, 1),
  /** The most morsels into which a layer's pairs are cut. */
  PAIR_MORSELS(1 << 12, 1),
  /** Up to this many clusters, a cache line of each stays in the cache while they are filled. */
  SCATTERED_CLUSTERS(onePer(64), 0),
  /** Clusters are scattered, and not sorted, only if they have this many rows on average. */
  SCATTERED_CLUSTER_ROWS(8, 1),
  /** Sorted keys, and the structures over them, outgrow the cache at about this many. */
  CACHED_SORTED_KEYS(onePer(16), 8),
  /** With more sorted keys than this for each probe row, no two would meet in a cache line. */
  KEYS_PER_PARTITIONED_PROBE(8, 1),
  /** If more than one interval in this many is inverted, two bounds are not taken as an overlap. */
  ROWS_PER_INVERTED_INTERVAL(4, 1),
  /** With shorter segments of sorted keys, a search for the start of each is not worth while. */
  SEARCHED_SEGMENT_ROWS(32, 1),

  // Range aggregates.

  /** A side of fewer rows is held, sorted and given slots within the cache, by any method. */
  FOLD_CACHED_ROWS(onePer(128), 1),
  /**
   * A plan with this many matches keeps the sorts, searches and structures of each for the rest.
   */
  SHARING_MATCHES(2, 1),
  /** From so many rows on, sides that have the same keys in the same rows are sorted as one. */
  SELF_JOIN_ROWS(1 << 10, 0),
  /** Up to this many rows on one side, a pass over the other for each costs less than a sort. */
  FEW_BUILD_ROWS(4, 0),
  /** Each thread has a state for each key, which pays if a key has this many folded rows. */
  STREAMED_ROWS_PER_KEY(3, 1),
  /** Up to this many groups of the folded side are folded without counting the pairs first. */
  ALWAYS_FOLDED_GROUPS(2, 0),
  /** Up to this many folded rows for each kept row, all groups share one search. */
  SHARED_SEARCH_ROWS(4, 0),
  /** Hashing this much text costs about as much as a row without any. */
  HASHED_TEXT_BYTES(64, 1),
  /** Kept rows are merged into their groups early if a group has this many on average. */
  KEPT_GROUP_ROWS(8, 1),
  /** Folding a kept row with one more group costs about as much as visiting this many pairs. */
  PAIRS_PER_FOLDED_GROUP(2, 0),
  /** A fold keeps the other side if that emits this many times fewer states. */
  SWAPPED_FOLD_GAIN(4, 0),
  /** From this many kept rows, a fold looks whether their group keys ascend, and so are unique. */
  ASCENDING_KEY_ROWS(1024, 0),
  /** Counting distinct values for a row and one more piece costs as much as so many pairs. */
  PAIRS_PER_REGROUPED_ROW(1, 0),

  // Range kernels. RangeFoldBenchmark and TakeBenchmark show where their costs cross.

  /** Scanning beats prefix sums up to this many pairs for every hundred ordinals. */
  SUMS_PAIRS_PER_100_ORDINALS(90, 0),
  /** A block table costs as much as scanning this many pairs for each ordinal and each range. */
  BLOCK_TABLE_PAIRS(8, 0),
  /**
   * Ranking the rows for FIRST, ARG_MAX or the like costs as much as scanning so many pairs each.
   */
  RANKED_ROW_PAIRS(6, 0),
  /** Without ranks, keeping the row that each range has chosen costs as much as so many pairs. */
  CHOSEN_ROW_PAIRS(4, 0),
  /** From so many ordinals on, ranges that are open at one end need no block table. */
  RUNNING_FOLD_ORDINALS(256, 1),
  /** From so many ordinals on, FIRST and ARG_MAX test whether their keys are sorted already. */
  SORTED_RUN_ORDINALS(16, 0),
  /** If doubles need more limbs than this in fixed point, a block table is cheaper. */
  FIXED_POINT_LIMBS(4, 0),
  /**
   * DISTINCT places up to this many classes of kept rows in planes, at a pass over both sides each.
   */
  PLANES(32, 0),
  /** DISTINCT cuts holes for {@code <>} if each folded row has at most this many. */
  HOLES_PER_ROW(16, 0),
  /**
   * DISTINCT visits the rows of frames that do not slide, if their mean number is less than this.
   */
  VISITED_DISTINCT_ROWS(64, 0),
  /** Folding a word of bitmaps costs as much as listing this many pairs for each row. */
  PAIRS_PER_BITMAP_ROW(8, 0),
  /** The most threads that write to a difference array of their own. */
  DIFFERENCE_ARRAY_COPIES(4, 1),
  /** The mean length from which copying runs of rows beats gathering them. */
  COPIED_RUN_ROWS(16, 1),

  // Grouping.

  /** The groups that a thread's table may hold before it is asked whether that pays. */
  CACHED_GROUPS(onePer(64), 4),
  /** A table may take this much without asking. Less would not hold a batch of groups. */
  GROUP_TABLE_BYTES(onePer(4), 1 << 13),
  /** The most groups that such a table is let grow towards. */
  THREAD_GROUPS(1 << 19, 4),
  /** Such a table pays if it has this many rows for each group. */
  ROWS_PER_THREAD_GROUP(2, 1),
  /** After a table that did not reduce its rows, this many rows for each group bypass the next. */
  BYPASSED_ROWS_PER_GROUP(64, 0),
  /** The threads' tables are merged by one thread if no more groups than this must move. */
  SERIALLY_MERGED_GROUPS(1 << 14, 0),
  /** Partitioning a group takes about as long as merging this many. */
  MERGES_PER_PARTITIONED_GROUP(2, 0),
  /** The most groups in the table of one partition, beyond which it is partitioned again. */
  PARTITION_GROUPS(1 << 28, 8),
  /** The rows that a radix partition of a grouping should have. */
  GROUP_PARTITION_ROWS(onePer(64), 8),
  /** Such partitions may always hold this many rows, however few groups they make. */
  UNCOMPACTED_GROUP_ROWS(1 << 22, 256),
  /** Beyond that, they are compacted once they hold this many rows for each group. */
  STORED_ROWS_PER_GROUP(8, 4),
  /** With larger arrays of slots nearly every row misses the TLB, and partitioning is faster. */
  DENSE_GROUP_BYTES(256 << 20, 0),
  /** Clearing and merging this many slots costs about as much as hashing one row. */
  DENSE_SLOTS_PER_ROW(4, 1),
  /** The first rows of a grouping, from which the number of its groups is judged. */
  SAMPLED_GROUP_ROWS(1 << 13, 1),
  /** Up to this many rows a group, sorting them is faster than keeping each group's chosen rows. */
  ROWS_PER_SORTED_GROUP(32, 2),
  /** Up to this many groupings of one input always run together. */
  FEW_GROUPINGS(4, 0),
  /** The most groupings that run together. More store their input and take turns. */
  CONCURRENT_GROUPINGS(16, 0),
  /** With fewer keys than so many batches have rows, a table is as cheap as streaming groups. */
  STREAMED_GROUP_BATCHES(4, 0),
  /** Up to this many slots each sees many rows, and a branch for a new extreme is predicted. */
  FEW_EXTREME_SLOTS(1 << 13, 0),
  /** States of more words than this are prefetched. */
  CACHED_STATE_WORDS(onePer(4), 0),
  /** From this length, the sort of one group's values is shared among threads and can stop. */
  PARALLEL_RUN_ROWS(1 << 14, 1),
  /** The most bits of a key by which the rows of a holistic aggregate are scattered into groups. */
  SCATTERED_KEY_BITS(12, 0),

  // Sorting and windows.

  /** The logarithm of the most buckets of one pass. More output streams thrash the TLB. */
  BUCKET_BITS(9, 1),
  /** The logarithm of the rows that a partitioning pass aims to leave in each bucket. */
  BUCKET_ROW_BITS(11, 0),
  /** The longest run that one thread sorts. With its scratch space it fits a second-level cache. */
  LOCAL_SORT_ROWS(onePer(64.0 / 3), 2),
  /** The longest run that is sorted by insertion. */
  INSERTION_SORT_ROWS(24, 1),
  /** The most bits of a counting pass within the cache. */
  DIGIT_BITS(11, 1),
  /** The longest run of ties that one thread finishes. */
  LOCAL_TIE_ROWS(1 << 15, 2),
  /** Short runs of ties read their next key together, up to about this many rows. */
  TIE_GROUP_ROWS(1 << 10, 1),
  /** The samples from which each range of a spilled sort is chosen. */
  SAMPLES_PER_RANGE(128, 1),
  /** Columns of fewer bytes stay in the cache, and are not packed into rows for random reads. */
  PACKED_ROWS_BYTES(onePer(1), 1),

  /** Text is sorted by the ranks of its strings if it has over this many rows for each string. */
  ROWS_PER_RANKED_STRING(2, 1),
  /** The most rows that a top-N selects. */
  TOP_ROWS(1 << 17, 0),
  /** A top-N keeps at least this many rows too many before it sorts, and always serves so many. */
  TOP_SURPLUS_ROWS(256, 1),
  /** If a top-N wants more than one row in this many, a full sort is faster. */
  TOP_SELECTIVITY(32, 1),
  /** If so many sorts have not stemmed a top-N's flow, further ones wait for more rows. */
  TOP_EAGER_SORTS(4, 0),
  /** They wait until it holds this many bytes. */
  TOP_LAZY_BYTES(1 << 19, 0),
  /** With fewer columns, decoding them costs less than computing a top-N's key in the scan too. */
  TOP_FILTERED_COLUMNS(6, 1),
  /** The most bytes that a thread spends on dropping rows ahead of a ranking. */
  RANK_FILTER_BYTES(4 << 20, 256),
  /** A top-k join scans so many rows for their first, and builds a table of extremes for more. */
  SCANNED_PEER_ROWS(16, 1),
  /** It skips by a second bound, and builds no range tree, if no more rows tie on its first key. */
  SKIPPED_PEER_ROWS(64, 0),
  /** From this many rows, ranks are not computed if a partition key is known to be unique. */
  STREAMED_RANK_ROWS(16, 0),
  /** The greatest limit on a rank for which rows are dropped ahead of it. */
  RANK_FILTER_LIMIT(1 << 10, 0),
  /** The pairs for each row at which visiting the ranges of a quantile costs as much as ranking. */
  SELECTED_PAIRS_PER_ROW(5, 0),
  /** Below this many pairs for each kept row, a quantile is cheaper to group than to fold. */
  GROUPED_PAIRS_PER_ROW(3, 0),
  /** The least rows in a stretch that has a wavelet matrix of its own. */
  RANKED_STRETCH_ROWS(2048, 1),
  /** From this many rows, text that partitions a window is hashed and not sorted. */
  HASHED_PARTITION_ROWS(1 << 14, 1);

  /** The value, if it does not depend on the cache. */
  private final int fixed;

  /** The bytes of cache for each unit of the value, or 0. */
  private final double cacheBytesEach;

  private final int least;

  private record CacheShare(double bytesEach) {}

  Threshold(int fixed, int least) {
    this.fixed = fixed;
    this.cacheBytesEach = 0;
    this.least = least;
  }

  Threshold(CacheShare share, int least) {
    this.fixed = 0;
    this.cacheBytesEach = share.bytesEach();
    this.least = least;
  }

  /** A value of one for every so many bytes of {@link #CACHE_BYTES}. */
  private static CacheShare onePer(double bytes) {
    return new CacheShare(bytes);
  }

  /** The value that is fastest. */
  public int standard() {
    return standard(CACHE_BYTES.fixed);
  }

  /** The value that is fastest with a cache of the given size. */
  int standard(int cacheBytes) {
    return cacheBytesEach == 0
        ? fixed
        : Math.max(least, (int) Math.rint(cacheBytes / cacheBytesEach));
  }

  /** The least value with which the code works. */
  public int least() {
    return least;
  }
}
