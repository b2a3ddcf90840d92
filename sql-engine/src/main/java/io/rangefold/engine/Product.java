package io.rangefold.engine;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** What the engine calls itself, in SQL, in JDBC and in the shell. */
public final class Product {
  public static final int MAJOR_VERSION = 0;
  public static final int MINOR_VERSION = 1;

  /** A test holds it equal to the build's. */
  public static final String VERSION = MAJOR_VERSION + "." + MINOR_VERSION + ".0";

  public static final String TITLE = "Rangefold " + VERSION;

  /** The name of the only catalog. */
  public static final String CATALOG = "rangefold";

  /** The schema that every database has, and in which every connection starts. */
  public static final String SCHEMA = "main";

  /** The schema of a connection's temporary tables and views. */
  public static final String TEMPORARY_SCHEMA = "temp";

  private Product() {}

  /** The commit that this was built from, or "unknown" if it was not built from a Git checkout. */
  public static String build() {
    Properties build = new Properties();
    try (InputStream in = Product.class.getResourceAsStream("build.properties")) {
      if (in != null) {
        build.load(in);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return build.getProperty("revision", "unknown");
  }
}
