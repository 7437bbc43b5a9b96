import "reflect-metadata";
import { Controller, Get, HttpCode, Module, Post, Req, Res, Sse } from "@nestjs/common";
import { WebSocketGateway } from "@nestjs/websockets";
import { Subject, startWith } from "rxjs";
import { download, hang, home, slow, upload } from "../routes.mjs";

export const events = new Subject();

class AppController {}
class AppGateway {}
export class AppModule {}

// JavaScript has no decorator syntax, so they are applied by hand.
function route(name, handler, decorators, parameter) {
  const { prototype } = AppController;
  prototype[name] = handler;
  parameter?.(prototype, name, 0);
  Reflect.decorate(decorators, prototype, name, Object.getOwnPropertyDescriptor(prototype, name));
}

route("home", home, [Get()]);
route("slow", slow, [Get("slow")]);
route("hang", hang, [Get("hang")]);
route("upload", upload, [Post("upload"), HttpCode(200)], Req());
route("download", (response) => response.end(download()), [Get("download")], Res());
route("events", () => events.pipe(startWith({ data: "hello" })), [Sse("events")]);
Controller()(AppController);
WebSocketGateway({ path: "/ws" })(AppGateway);
Module({ controllers: [AppController], providers: [AppGateway] })(AppModule);
