<?xml version="1.0" encoding="UTF-8"?>
<!--
  A game server that we did not write, behind the console libraries that Paper uses.
  Build one release with JDK 25: mvn -P 26.1 package. The Go package in this folder does that for the tests.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>mcsteward.test</groupId>
  <artifactId>minestom-peer</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>25</maven.compiler.release>
    <maven.compiler.proc>none</maven.compiler.proc>
    <!-- These are the versions in Paper 26.2. -->
    <log4j>2.26.0</log4j>
    <jline>3.27.1</jline>
  </properties>

  <profiles>
    <profile>
      <id>1.21.11</id>
      <properties><game>1.21.11</game><minestom>2026.05.17-1.21.11</minestom></properties>
    </profile>
    <profile>
      <id>26.1</id>
      <activation><activeByDefault>true</activeByDefault></activation>
      <properties><game>26.1</game><minestom>2026.07.01-26.1.2</minestom></properties>
    </profile>
    <profile>
      <id>26.2</id>
      <properties><game>26.2</game><minestom>2026.08.16-26.2</minestom></properties>
    </profile>
  </profiles>

  <dependencyManagement>
    <dependencies>
      <!-- All three releases share one version of Adventure. -->
      <dependency>
        <groupId>net.kyori</groupId><artifactId>adventure-bom</artifactId><version>5.2.0</version>
        <type>pom</type><scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>net.minestom</groupId><artifactId>minestom</artifactId><version>${minestom}</version></dependency>
    <dependency><groupId>net.minecrell</groupId><artifactId>terminalconsoleappender</artifactId><version>1.3.0</version></dependency>
    <dependency><groupId>org.jline</groupId><artifactId>jline-reader</artifactId><version>${jline}</version></dependency>
    <dependency><groupId>org.jline</groupId><artifactId>jline-terminal-ffm</artifactId><version>${jline}</version></dependency>
    <dependency><groupId>org.apache.logging.log4j</groupId><artifactId>log4j-core</artifactId><version>${log4j}</version></dependency>
    <dependency><groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j2-impl</artifactId><version>${log4j}</version></dependency>
    <dependency><groupId>org.yaml</groupId><artifactId>snakeyaml</artifactId><version>2.2</version></dependency>
  </dependencies>

  <build>
    <directory>target/${game}</directory>
    <finalName>server</finalName>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.0</version></plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId><version>3.5.3</version>
        <executions><execution><id>default-test</id><phase>none</phase></execution></executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
        <executions><execution><phase>prepare-package</phase><goals><goal>copy-dependencies</goal></goals></execution></executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId><version>3.4.2</version>
        <configuration>
          <archive>
            <manifest>
              <mainClass>peer.Main</mainClass>
              <!-- The libraries are named by absolute address, so the small jar can be copied into any server folder. -->
              <addClasspath>true</addClasspath>
              <classpathPrefix>${project.baseUri}target/${game}/dependency/</classpathPrefix>
            </manifest>
            <manifestEntries><Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access></manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
