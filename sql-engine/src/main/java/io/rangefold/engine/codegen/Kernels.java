package io.rangefold.engine.codegen;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.util.reflect.ByteArrayClassLoader;
import org.codehaus.janino.ClassLoaderIClassLoader;
import org.codehaus.janino.IClassLoader;
import org.codehaus.janino.Java;
import org.codehaus.janino.Parser;
import org.codehaus.janino.Scanner;
import org.codehaus.janino.UnitCompiler;
import org.codehaus.janino.util.ClassFile;

/**
 * Compiled kernels by source text, which the JVM's databases share. Each has a class loader of its
 * own, so a class is unloaded once it has left this cache and no plan uses it.
 */
public final class Kernels {
  public static final Kernels SHARED = new Kernels();

  static final String CLASS_NAME = "GeneratedKernel";

  private static final int MAX_KERNELS = 2_048;

  private static final ClassLoader ENGINE = Kernel.class.getClassLoader();

  /**
   * What Janino has learnt of the classes that kernels call. Learning it anew would be most of the
   * cost of a compilation. It is not thread-safe.
   */
  private static final IClassLoader KNOWN_TYPES = new ClassLoaderIClassLoader(ENGINE);

  private final LoadingCache<String, Kernel> cache =
      Caffeine.newBuilder()
          .maximumSize(MAX_KERNELS)
          .executor(Runnable::run)
          .build(Kernels::compile);
  private int users;

  Kernels() {}

  /** Counts a user, who must {@link #release} the cache once. */
  public synchronized void retain() {
    users++;
  }

  /** The last user empties the cache. */
  public synchronized void release() {
    if (--users == 0) {
      cache.invalidateAll();
    }
  }

  Kernel of(String source) {
    return cache.get(source);
  }

  private static Kernel compile(String source) {
    try {
      Map<String, byte[]> classes = Map.of(CLASS_NAME, assemble(source).toByteArray());
      Class<?> generated = new ByteArrayClassLoader(classes, ENGINE).loadClass(CLASS_NAME);
      return generated.asSubclass(Kernel.class).getConstructor().newInstance();
    } catch (CompileException | IOException | ReflectiveOperationException e) {
      throw new RangefoldException(
          ErrorCode.INTERNAL,
          "Generated code does not compile",
          new IllegalStateException(numbered(source), e));
    }
  }

  static ClassFile assemble(String source) throws CompileException, IOException {
    Java.AbstractCompilationUnit unit =
        new Parser(new Scanner(null, new StringReader(source))).parseAbstractCompilationUnit();
    List<ClassFile> classes = new ArrayList<>();
    synchronized (KNOWN_TYPES) {
      new UnitCompiler(unit, KNOWN_TYPES).compileUnit(false, false, false, classes);
    }
    return classes.get(0);
  }

  private static String numbered(String source) {
    List<String> lines = source.lines().toList();
    return IntStream.range(0, lines.size())
        .mapToObj(i -> "%n%4d %s".formatted(i + 1, lines.get(i)))
        .collect(Collectors.joining());
  }
}
