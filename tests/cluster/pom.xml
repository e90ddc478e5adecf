<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of the test cluster. Each profile is one class path; `make jars` copies them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>isogloss</groupId>
  <artifactId>test-cluster</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>kafka</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.kafka</groupId>
          <artifactId>kafka_2.13</artifactId>
          <version>4.4.0</version>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-simple</artifactId>
          <version>1.7.36</version>
        </dependency>
      </dependencies>
    </profile>

    <profile>
      <id>hdfs</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-client-minicluster</artifactId>
          <version>3.5.0</version>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-simple</artifactId>
          <version>1.7.36</version>
        </dependency>
      </dependencies>
    </profile>

    <profile>
      <id>connector</id>
      <dependencies>
        <!-- At the version of pyspark in constraints.txt, which brings what is excluded here. -->
        <dependency>
          <groupId>org.apache.spark</groupId>
          <artifactId>spark-sql-kafka-0-10_2.13</artifactId>
          <version>4.3.0</version>
          <exclusions>
            <exclusion><groupId>org.apache.hadoop</groupId><artifactId>*</artifactId></exclusion>
            <exclusion><groupId>org.scala-lang</groupId><artifactId>*</artifactId></exclusion>
            <exclusion><groupId>org.scala-lang.modules</groupId><artifactId>*</artifactId></exclusion>
            <exclusion><groupId>org.slf4j</groupId><artifactId>*</artifactId></exclusion>
            <exclusion><groupId>org.xerial.snappy</groupId><artifactId>*</artifactId></exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
