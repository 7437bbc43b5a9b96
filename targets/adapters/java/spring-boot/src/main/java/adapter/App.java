package adapter;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.socket.config.annotation.EnableWebSocket;

/** What both variants offer. Nothing here knows of a shutdown. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableWebSocket
@RestController
public class App {
  private static final byte[] FILE = new byte[32 << 20];

  public static void main(String[] args) {
    SpringApplication.run(App.class, args);
  }

  @GetMapping("/")
  String index() {
    return "ok\n";
  }

  @GetMapping("/slow")
  String slow() throws InterruptedException {
    Thread.sleep(1000);
    return "ok\n";
  }

  @GetMapping("/hang")
  void hang() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }

  @PostMapping("/upload")
  String upload(InputStream body) throws IOException {
    body.transferTo(OutputStream.nullOutputStream());
    return "ok\n";
  }

  @GetMapping("/download")
  byte[] download() {
    return FILE;
  }
}
