package io.rangefold.engine;

/** What the engine calls itself, in SQL, in JDBC and in the shell. */
public final class Product {
  public static final int MAJOR_VERSION = 0;
  public static final int MINOR_VERSION = 1;

  /** A test holds it equal to the build's. */
  public static final String VERSION = MAJOR_VERSION + "." + MINOR_VERSION + ".0";

  public static final String TITLE = "Rangefold " + VERSION;

  /** The name of the only catalog. */
  public static final String CATALOG = "rangefold";

  /** The name of the only schema. */
  public static final String SCHEMA = "main";

  /** The schema of a connection's temporary tables and views. */
  public static final String TEMPORARY_SCHEMA = "temp";

  private Product() {}
}
