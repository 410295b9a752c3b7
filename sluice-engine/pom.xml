<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sluice-engine</artifactId>
  <name>Sluice Engine</name>
  <description>Database, sessions, nodes and the JDBC driver</description>

  <properties>
    <module.name>io.sluice.engine</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-planner</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-files</artifactId>
    </dependency>
    <dependency>
      <groupId>com.ongres.scram</groupId>
      <artifactId>scram-common</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-format</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jooq</groupId>
      <artifactId>jooq</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-jdbc</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Many of these tests leave a core idle. -->
          <forkCount>2</forkCount>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
          <execution>
            <id>default-jar</id>
            <configuration>
              <!-- ModiTect leaves alone a jar that has a descriptor, even an old one. -->
              <forceCreation>true</forceCreation>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Adding the descriptor afterwards lets the compiler and the tests stay on the class path. -->
        <groupId>org.moditect</groupId>
        <artifactId>moditect-maven-plugin</artifactId>
        <version>1.3.0.Final</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>add-module-info</goal>
            </goals>
            <configuration>
              <overwriteExistingFiles>true</overwriteExistingFiles>
              <module>
                <!-- The modules below the engine are automatic and cannot name what they need, so
                     this names their libraries and parts of the JDK too. A library without a
                     descriptor needs no line: one automatic module brings in all others. -->
                <moduleInfoSource>
                  open module io.sluice.engine {
                    requires transitive io.sluice.data;
                    requires transitive io.sluice.plan;
                    requires transitive java.sql;
                    requires io.sluice.exchange;
                    requires io.sluice.exec;
                    requires io.sluice.files;
                    requires io.sluice.planner;
                    requires io.sluice.sql;
                    requires io.sluice.storage;
                    requires com.fasterxml.jackson.core;
                    requires com.ongres.scram.common;
                    requires java.management;
                    requires java.net.http;
                    requires java.sql.rowset;
                    requires jdk.management;
                    requires jdk.unsupported;
                    requires org.dhatim.fastexcel;
                    requires org.pcollections;
                    requires static org.jspecify;

                    exports io.sluice.engine;
                    exports io.sluice.engine.function;
                    exports io.sluice.engine.jdbc;

                    uses io.sluice.engine.function.Plugin;

                    provides java.sql.Driver with io.sluice.engine.jdbc.SluiceDriver;
                  }
                </moduleInfoSource>
              </module>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Lists the jars that an application gets with the engine, for ApplicationIT. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/dependencies.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
