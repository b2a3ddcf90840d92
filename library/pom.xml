<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rangefold</groupId>
    <artifactId>rangefold-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rangefold</artifactId>
  <description>The SQL engine with its Java API and JDBC driver, and its libraries relocated.</description>

  <dependencies>
    <dependency>
      <groupId>io.rangefold</groupId>
      <artifactId>rangefold-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- These two stay dependencies in the installed POM. -->
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
      <version>${arrow.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise the last build's shaded jar would be shaded again, and its classes would win. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifestEntries>
              <Implementation-Version>${project.version}</Implementation-Version>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <dependencyReducedPomLocation>${project.build.directory}/installed-pom.xml</dependencyReducedPomLocation>
          <artifactSet>
            <excludes combine.children="append">
              <exclude>com.google.flatbuffers:*</exclude>
              <exclude>org.apache.arrow:*</exclude>
              <exclude>org.slf4j:*</exclude>
            </excludes>
          </artifactSet>
          <filters combine.children="append">
            <filter>
              <artifact>io.rangefold:*</artifact>
              <excludes>
                <exclude>io/rangefold/runtime/arrow/FallbackAllocator.class</exclude>
                <exclude>io/rangefold/shell/**</exclude>
              </excludes>
            </filter>
          </filters>
          <transformers combine.children="append">
            <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
          </transformers>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
