import { expect, test } from "vitest";
import { mayShareData } from "./sharing.ts";

const shares = (config, Env = [], networks = []) => mayShareData({ config, image: { Config: { Env } }, networks });

test("an image with ordinary variables shares nothing", () => {
  const ofImage = [
    "PATH=/usr/bin",
    "GPG_KEY=1",
    "PHP_URL=https://www.php.net/x",
    "HOST=0.0.0.0",
    "ASPNETCORE_URLS=http://+:80",
  ];
  expect(shares({ Env: ["NODE_ENV=production"], HostConfig: { Binds: [], Mounts: null } }, ofImage)).toBe(false);
});

test.for([
  "STORE=postgres://x/y",
  "DB_NAME=a",
  "PGHOST=a",
  "SPRING_DATASOURCE_URL=a",
  "ConnectionStrings__Main=a",
  "QUEUE_HOST=a",
])("%s may lead to shared data, whether it is given or in the image", (variable) =>
  expect([shares({ Env: [variable] }), shares({}, [variable])]).toEqual([true, true]),
);

test("so may a mount, a network and an argument", () => {
  expect([
    shares({ HostConfig: { Binds: ["a:/b"] } }),
    shares({}, [], [{ name: "a" }]),
    shares({ Cmd: ["--db", "a"] }),
  ]).toEqual([true, true, true]);
});
