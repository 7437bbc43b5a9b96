package adapter;

import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.config.annotation.WebSocketConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketHandlerRegistry;
import org.springframework.web.socket.handler.AbstractWebSocketHandler;
import sun.misc.Signal;

@Profile("hardened")
@RestController
class Hardened implements WebSocketConfigurer {
  // gskit: exit/deadline
  // In a bean. The timeout is for each phase, and Tomcat then waits 2 s more for an open async request.
  @Value("${spring.lifecycle.timeout-per-shutdown-phase}")
  Duration timeout;

  @EventListener(ContextClosedEvent.class)
  void haltAtDeadline() {
    CompletableFuture.delayedExecutor(timeout.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> Runtime.getRuntime().halt(1));
  }
  // gskit: end

  // gskit: signal/second
  // In a bean. The JVM ignores signals while its shutdown hooks run.
  @EventListener(ContextClosedEvent.class)
  void haltOnSecondSignal() {
    Signal.handle(new Signal("TERM"), signal -> Runtime.getRuntime().halt(1)); // sun.misc.Signal
  }
  // gskit: end

  // gskit: sse/end
  // Spring waits for open emitters but does not complete them. This event comes before that wait.
  private final Set<SseEmitter> emitters = ConcurrentHashMap.newKeySet();
  private volatile boolean closing;

  @EventListener(ContextClosedEvent.class)
  void endStreams() {
    closing = true;
    emitters.forEach(SseEmitter::complete);
  }

  @GetMapping("/events")
  SseEmitter events() throws IOException {
    var emitter = new SseEmitter(0L);
    emitter.send(SseEmitter.event().comment("open"));
    emitter.onCompletion(() -> emitters.remove(emitter));
    emitters.add(emitter);
    if (closing) emitter.complete();
    return emitter;
  }
  // gskit: end

  // gskit: websocket/close-frame
  // Tomcat drops its connections before it would send Close frames. This event comes earlier.
  private final Set<WebSocketSession> sockets = ConcurrentHashMap.newKeySet();
  private volatile boolean closingSockets;

  @EventListener(ContextClosedEvent.class)
  void closeSockets() {
    closingSockets = true;
    sockets.forEach(this::goAway);
  }

  private void goAway(WebSocketSession socket) {
    try { socket.close(CloseStatus.GOING_AWAY); } catch (IOException alreadyGone) {}
  }

  private final WebSocketHandler handler = new AbstractWebSocketHandler() {
    @Override public void afterConnectionEstablished(WebSocketSession socket) {
      sockets.add(socket);
      if (closingSockets) goAway(socket);
    }
    @Override public void afterConnectionClosed(WebSocketSession socket, CloseStatus status) {
      sockets.remove(socket);
    }
  };
  // gskit: end

  @Override
  public void registerWebSocketHandlers(WebSocketHandlerRegistry registry) {
    registry.addHandler(handler, "/ws");
  }
}
