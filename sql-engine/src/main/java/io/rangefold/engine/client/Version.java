package io.rangefold.engine.client;

/** The release that JDBC and the shell report. A test holds it equal to the build's. */
public final class Version {
  public static final int MAJOR = 0;
  public static final int MINOR = 1;
  public static final String TEXT = MAJOR + "." + MINOR + ".0";

  private Version() {}
}
