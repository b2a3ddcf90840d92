package io.rangefold.engine.codegen;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/**
 * The JVM's compiled kernels, by source text. Each has a class loader of its own, so a class is
 * unloaded once it has left this cache and no plan uses it.
 */
final class Kernels {
  static final String CLASS_NAME = "GeneratedKernel";

  private static final int MAX_KERNELS = 2_048;
  private static final LoadingCache<String, Kernel> CACHE =
      Caffeine.newBuilder()
          .maximumSize(MAX_KERNELS)
          .executor(Runnable::run)
          .build(Kernels::compile);

  private Kernels() {}

  static Kernel of(String source) {
    return CACHE.get(source);
  }

  private static Kernel compile(String source) {
    SimpleCompiler compiler = new SimpleCompiler();
    compiler.setParentClassLoader(Kernel.class.getClassLoader());
    try {
      compiler.cook(source);
      Class<?> generated = compiler.getClassLoader().loadClass(CLASS_NAME);
      return generated.asSubclass(Kernel.class).getConstructor().newInstance();
    } catch (CompileException | ReflectiveOperationException e) {
      throw new RangefoldException(
          ErrorCode.INTERNAL,
          "Generated code does not compile",
          new IllegalStateException(numbered(source), e));
    }
  }

  private static String numbered(String source) {
    List<String> lines = source.lines().toList();
    return IntStream.range(0, lines.size())
        .mapToObj(i -> "%n%4d %s".formatted(i + 1, lines.get(i)))
        .collect(Collectors.joining());
  }
}
