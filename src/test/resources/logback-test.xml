<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- It warns that a network with only loopback has no hardware address. -->
  <logger name="io.netty.util.internal.MacAddressUtil" level="ERROR"/>
  <!-- The pipeline's tests fail and hang thousands of runs on purpose. -->
  <logger name="dev.warrener.pipeline" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
