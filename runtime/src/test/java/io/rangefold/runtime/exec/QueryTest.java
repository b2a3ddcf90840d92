package io.rangefold.runtime.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class QueryTest {
  @Test
  void aFailedTaskStopsItsOwnJobAndNoOtherThread() {
    CompletableFuture<Void> bothRun = new CompletableFuture<>();
    AtomicBoolean outsiderWentOn = new AtomicBoolean();
    try (Query query = new Query(QueryOptions.defaults().withThreads(2), new Cancellation())) {
      assertThatThrownBy(
              () ->
                  query.parallel(
                      2,
                      task -> {
                        if (task == 0) {
                          bothRun.join();
                          throw new IllegalStateException("the first failure");
                        }
                        bothRun.complete(null);
                        while (catchThrowable(query::checkCancelled) == null) {
                          Thread.onSpinWait();
                        }
                        CompletableFuture.runAsync(query::checkCancelled).join();
                        outsiderWentOn.set(true);
                      }))
          .hasMessage("the first failure");
    }
    assertThat(outsiderWentOn).isTrue();
  }
}
