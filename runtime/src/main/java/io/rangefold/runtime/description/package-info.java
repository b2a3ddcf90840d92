/**
 * A whole join or range aggregate as serialisable data, and the operators that it stands for.
 * Depends on {@code join}, {@code topk}, {@code fold} and {@code group}.
 */
@NullMarked
package io.rangefold.runtime.description;

import org.jspecify.annotations.NullMarked;
