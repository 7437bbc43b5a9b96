package adapter;

import java.io.IOException;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.socket.config.annotation.WebSocketConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketHandlerRegistry;
import org.springframework.web.socket.handler.AbstractWebSocketHandler;

/** Leaves the shutdown to application.properties. */
@Profile("stock")
@RestController
class Stock implements WebSocketConfigurer {
  @Override
  public void registerWebSocketHandlers(WebSocketHandlerRegistry registry) {
    registry.addHandler(new AbstractWebSocketHandler() {}, "/ws");
  }

  @GetMapping("/events")
  SseEmitter events() throws IOException {
    var emitter = new SseEmitter(0L);
    emitter.send(SseEmitter.event().comment("open"));
    return emitter;
  }
}
