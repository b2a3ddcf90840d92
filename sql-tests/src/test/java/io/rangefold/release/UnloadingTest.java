package io.rangefold.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.Rangefold;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deploys and undeploys the engine as a server does, from a thread that lives on. */
class UnloadingTest {
  /** The engine's threads end after two idle seconds. */
  private static final int MAX_COLLECTIONS = 60;

  @TempDir Path folder;

  /** In a JVM of its own, where no other test's classes can displace the engine's from a cache. */
  @Test
  void theClassLoaderOfAClosedEngineIsCollected() throws IOException, InterruptedException {
    List<String> arguments =
        List.of(
            "-XX:SoftRefLRUPolicyMSPerMB=0",
            "-cp",
            System.getProperty("java.class.path"),
            UnloadingTest.class.getName());

    assertThat(Program.java(folder, arguments).successfulOutput().lines())
        .containsExactly("[42601, 42703, 22012]", "collected");
  }

  public static void main(String[] arguments) throws Exception {
    WeakReference<ClassLoader> loader = deployAndRun();
    for (int i = 0; i < MAX_COLLECTIONS && !loader.refersTo(null); i++) {
      Thread.sleep(500);
      System.gc();
    }
    System.out.println(loader.refersTo(null) ? "collected" : "pinned");
  }

  private static WeakReference<ClassLoader> deployAndRun() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      // DriverManager would start DuckDB's driver, which never lets go of its loader.
      if (!entry.contains("duckdb_jdbc")) {
        classPath.add(Path.of(entry).toUri().toURL());
      }
    }
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Thread.currentThread().setContextClassLoader(loader);
      Object application =
          loader.loadClass(Application.class.getName()).getConstructor().newInstance();
      System.out.println(((Callable<?>) application).call());
      return new WeakReference<>(loader);
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }

  /** Uses both interfaces and every format, and returns the states of the statements that fail. */
  public static final class Application implements Callable<List<String>> {
    private static final String SCRIPT =
        """
        CREATE TABLE t AS SELECT n, 's' || n % 7 AS s, now() AS at FROM generate_series(1, 200000) g(n)
        EXPLAIN ANALYZE SELECT a.s, SUM(b.n) FROM t a JOIN t b ON b.n < a.n GROUP BY a.s
        SELECT s, rank() OVER (ORDER BY s), n::DOUBLE FROM t WHERE n IN (SELECT MAX(n) FROM t)
        COPY (FROM t LIMIT 9) TO 't.csv.gz'
        COPY (FROM 't.csv.gz') TO 't.parquet' (COMPRESSION zstd)
        COPY (FROM 't.parquet') TO 't.arrow'
        UPDATE t SET s = upper(s) WHERE n IN (SELECT n FROM 't.arrow')
        SELECT FROM WHERE
        SELECT missing FROM t
        SELECT n / (n - n) FROM t""";

    @Override
    public List<String> call() throws Exception {
      Class.forName("io.rangefold.jdbc.RangefoldDriver");
      try (Rangefold db = Rangefold.builder().name("app").files(Path.of(".")).open();
          Connection connection = DriverManager.getConnection("jdbc:rangefold:app?files=.");
          BufferAllocator allocator = new RootAllocator();
          ArrowReader reader = db.query("SELECT 1" + " + 1".repeat(200)).toArrow(allocator)) {
        reader.loadNextBatch();
        return runScript(connection);
      } finally {
        // A server does this for each application, since DriverManager holds on to its drivers.
        for (Driver driver : DriverManager.drivers().toList()) {
          DriverManager.deregisterDriver(driver);
        }
      }
    }

    private List<String> runScript(Connection connection) {
      List<String> failures = new ArrayList<>();
      for (String sql : SCRIPT.lines().toList()) {
        try (Statement statement = connection.createStatement()) {
          statement.setQueryTimeout(600);
          if (statement.execute(sql)) {
            ResultSet result = statement.getResultSet();
            result.next();
          }
        } catch (SQLException e) {
          failures.add(e.getSQLState());
        }
      }
      return failures;
    }
  }
}
