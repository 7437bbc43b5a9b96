framework: Spring Boot
version: 4.2.0
protocols: [http, websocket, sse]
build: ..
fixes: [src/main/resources/application.properties, src/main/java/adapter/Hardened.java]
recognise:
  - ['^body: \{"timestamp":[^,]+,"status":404,"error":"Not Found",("message":"[^"]*",)?"path":']
  - ["^log: .*:: Spring Boot ::", "^log: .*Tomcat started on port"]
variants:
  stock:
    command: ["--spring.profiles.active=stock"]
    notes:
      websocket/close-frame: The graceful shutdown does not count WebSockets, and Tomcat then drops them with no Close frame.
      signal/second: The JVM ignores a signal while its shutdown hooks run.
      sse/end: Spring waits for an open SseEmitter but does not complete it, so it stays open until the timeout and is cut.
  hardened:
    command: ["--spring.profiles.active=hardened"]
