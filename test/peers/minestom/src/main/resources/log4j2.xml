<?xml version="1.0" encoding="UTF-8"?>
<!--
  Lines look as Paper's do. The terminal has no thread names and the file has them. Loggers other
  than the game's put their name before the message. One queue feeds both, from a thread of its own.
-->
<Configuration status="WARN" shutdownHook="disable">
  <Properties>
    <Property name="game">,net.minecraft.,net.minestom.</Property>
    <Property name="screen">[%d{HH:mm:ss} %level]:</Property>
    <Property name="file">[%d{HH:mm:ss}] [%t/%level]:</Property>
  </Properties>
  <Appenders>
    <RollingRandomAccessFile name="file" fileName="logs/latest.log" filePattern="logs/%d{yyyy-MM-dd}-%i.log.gz">
      <PatternLayout>
        <LoggerNamePatternSelector defaultPattern="${file} [%logger] %msg%n%xEx">
          <PatternMatch key="${game}" pattern="${file} %msg%n%xEx"/>
        </LoggerNamePatternSelector>
      </PatternLayout>
      <Policies><OnStartupTriggeringPolicy/><TimeBasedTriggeringPolicy/></Policies>
    </RollingRandomAccessFile>
    <TerminalConsole name="screen">
      <PatternLayout>
        <LoggerNamePatternSelector defaultPattern="%highlightError{${screen} [%logger] %msg%n%xEx}">
          <PatternMatch key="${game}" pattern="%highlightError{${screen} %msg%n%xEx}"/>
        </LoggerNamePatternSelector>
      </PatternLayout>
    </TerminalConsole>
    <Async name="queue"><AppenderRef ref="file"/><AppenderRef ref="screen"/></Async>
  </Appenders>
  <Loggers>
    <!-- This one warns of each kind of block entity in a real world. -->
    <Logger name="net.minestom.server.instance.block.BlockManager" level="error"/>
    <Root level="info"><AppenderRef ref="queue"/></Root>
  </Loggers>
</Configuration>
