/**
 * Compiles expressions. {@code Lowering} turns Calcite's into {@code Term}s, in which every
 * operator and cast is a call of a runtime method; {@code KernelWriter} writes a loop over a batch
 * for them; and {@code Kernels} has Janino compile each distinct text once.
 *
 * <p>Besides the compiler and the folder, classes are public only where generated code uses them.
 * Depends on {@code function}, {@code type} and the runtime.
 */
@NullMarked
package io.rangefold.engine.codegen;

import org.jspecify.annotations.NullMarked;
