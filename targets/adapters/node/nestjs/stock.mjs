import { NestFactory } from "@nestjs/core";
import { WsAdapter } from "@nestjs/platform-ws";
import { port } from "../routes.mjs";
import { AppModule } from "./app.mjs";

const app = await NestFactory.create(AppModule, { bodyParser: false });
app.useWebSocketAdapter(new WsAdapter(app));
// https://docs.nestjs.com/fundamentals/lifecycle-events
app.enableShutdownHooks();

await app.listen(port);
