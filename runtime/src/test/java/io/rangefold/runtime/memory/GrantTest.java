package io.rangefold.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class GrantTest {
  private static final long LIMIT = 64 << 20;

  private final MemoryPool pool = new MemoryPool(LIMIT);
  private final Reservation one = new Reservation(pool);
  private final Reservation two = new Reservation(pool);

  @Test
  void aLoneQueryMayPlanOnMostOfWhatTablesLeave() {
    assertThat(one.grant().offer(Share.JOIN)).isGreaterThan(LIMIT * 4 / 5);
    new Ledger(pool)
        .newHolder()
        .hold(List.<Ledger.Item>of(census -> census.count(this, LIMIT / 2)));
    assertThat(one.grant().offer(Share.JOIN)).isBetween(LIMIT * 2 / 5, LIMIT / 2);
  }

  @Test
  void twoQueriesCannotClaimTheSameBytes() {
    assertThat(one.grant().tryClaim(Share.INPUT, one.child(), LIMIT / 2)).isTrue();
    assertThat(two.grant().tryClaim(Share.INPUT, two, LIMIT / 2)).isFalse();
    one.close();
    assertThat(two.grant().tryClaim(Share.INPUT, two, LIMIT / 2)).isTrue();
  }

  @Test
  void bytesThatAreClaimedAndThenAllocatedCountOnce() {
    one.grant().tryClaim(Share.INPUT, one, LIMIT / 2);
    long left = two.grant().offer(Share.INPUT);
    one.child().grow(LIMIT / 4);
    assertThat(two.grant().offer(Share.INPUT)).isEqualTo(left);
    one.settle();
    assertThat(pool.unclaimed()).isEqualTo(LIMIT * 3 / 4);
  }

  @Test
  void aQueryBesideTheLargestClaimStillGetsPieces() {
    one.grant().tryClaim(Share.JOIN, one, one.grant().offer(Share.JOIN));
    assertThat(two.grant().claimPieces(two, 0)).isGreaterThan(LIMIT / 64);
    assertThat(pool.unclaimed()).isPositive();
  }

  @Test
  void aSharedObjectIsPaidForOnceUntilItsLastHolderCloses() {
    Reservation first = one.child();
    Reservation second = one.child();
    first.share(this, 1000);
    second.share(this, 1000);
    assertThat(pool.used()).isEqualTo(1000);
    first.close();
    assertThat(second.bytes()).isEqualTo(1000);
    second.close();
    assertThat(pool.used()).isZero();
  }
}
