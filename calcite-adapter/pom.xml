<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rangefold</groupId>
    <artifactId>rangefold-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rangefold-calcite</artifactId>
  <description>Range joins and range aggregates for an application that has its own Calcite.</description>

  <dependencies>
    <dependency>
      <groupId>io.rangefold</groupId>
      <artifactId>rangefold-lowering</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <!-- No join reads or writes Arrow vectors. -->
        <exclusion>
          <groupId>org.apache.arrow</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <!-- Nor does any read JSON, and the application's Calcite chooses its own Jackson. -->
        <exclusion>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <!-- The planner's rules bring a Calcite without the libraries that it needs to execute. -->
        <exclusion>
          <groupId>org.apache.calcite</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.calcite</groupId>
      <artifactId>calcite-core</artifactId>
      <version>${calcite.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>${slf4j.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
