package io.rangefold.engine.codegen;

import io.rangefold.runtime.column.Batch;

/** A kernel's slot that must see each batch before the kernel runs on it. */
interface BatchListener {
  void begin(Batch batch);
}
