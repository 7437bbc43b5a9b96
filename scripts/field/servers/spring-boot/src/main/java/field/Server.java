package field;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Server {
  public static void main(String[] args) {
    SpringApplication.run(Server.class, args);
  }

  @GetMapping("/")
  String index() {
    return "ok\n";
  }

  @GetMapping("/slow")
  String slow() throws InterruptedException {
    Thread.sleep(2000);
    return "ok\n";
  }

  @GetMapping("/hang")
  void hang() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }
}
