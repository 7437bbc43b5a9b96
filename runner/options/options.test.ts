import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseEnvFile } from "./env-file.ts";
import { parseOptions } from "./parse.ts";
import { reproduceCommand } from "./reproduce.ts";
import { Secrets } from "./secrets.ts";
import { selectRules } from "./selection.ts";
import { setUpStep, step } from "./steps.ts";
import { duration, route } from "./values.ts";

const parse = (typed) => parseOptions({ image: "app", ...typed });

test.for([
  ["10s", 10_000],
  [" 10 S ", 10_000],
  ["1.5 seconds", 1500],
  ["500ms", 500],
  ["1m 30s", 90_000],
])("the duration %j", ([text, ms]) => {
  expect(duration(text)).toBe(ms);
});

test.for(["10", "", "0s", "-1s", "10x", "1,5s", "s", "10s!", "2h"])("%j is no duration", (text) => {
  expect(() => duration(text)).toThrow(/unit|duration|at most/);
});

test("a route takes a method in any case, and a path as people type it", () => {
  expect(route("post  /naïve path?a=%20")).toEqual({ method: "POST", path: "/na%C3%AFve%20path?a=%20" });
  expect(() => route("slow")).toThrow('starts with "/"');
  expect(() => route("FETCH /x")).toThrow("no method");
});

describe("an env file", () => {
  test("reads the same with CRLF, quotes, comments and export", () => {
    const clean = [
      ["A", "1"],
      ["B", "two words"],
      ["C", "x#y"],
      ["D", ""],
      ["E", "line\nbreak"],
    ];
    expect(parseEnvFile('A=1\nB=two words\nC=x#y\nD=\nE="line\\nbreak"', "f")).toEqual(clean);
    expect(
      parseEnvFile(
        '# note\r\n\r\nexport A = 1 # one\r\nB="two words"\r\n C=\'x#y\'  \r\nD=""\r\nE="line\r\nbreak"\r\n',
        "f",
      ),
    ).toEqual(clean);
  });

  test("names the line of a mistake, and not its text", () => {
    expect(() => parseEnvFile("A=1\nmy secret\n", "f")).toThrow(/^f, line 2: expected NAME=VALUE.$/);
    expect(() => parseEnvFile('A=1\nB="open\n', "f")).toThrow("line 2: the quotes");
  });

  test("any text is read or refused", () => {
    const text = fc.string({
      unit: fc.constantFrom("A", "=", '"', "'", "\\", "#", " ", "\n", "\r", "\u2028", "export "),
    });
    const outcome = (source) => {
      try {
        return parseEnvFile(source, "f").every(([name]) => /^\w+$/.test(name));
      } catch (error) {
        return /^f, line \d+/.test(error.message);
      }
    };
    fc.assert(fc.property(text, outcome), { seed: 7, numRuns: 2000 });
  });
});

test("rules are chosen by id or by subject", () => {
  const { selected } = selectRules(parse({ only: ["Signal/*, exit/status"], skip: ["signal/second"] }));
  expect([...selected]).toEqual(["signal/forwarded", "exit/status"]);
});

test("secrets are masked, also in part, and ordinary values are not", () => {
  const typed = {
    env: ["DB_PASSWORD=hunter2", "DATABASE_URL=postgres://app:s3cr3t@db/app", "NODE_ENV=production"],
    header: ["Authorization: Bearer abcdefgh123", "Host: example.test"],
    ws: "/ws?token=opensesame",
    wsMessage: ['{"type":"auth","ticket":"onlyinmessage"}'],
    wsProtocol: ["bearer.onlyinprotocol", "chat"],
  };
  const secrets = new Secrets();
  secrets.addOptions(parse(typed));
  const { redact } = secrets;
  expect(redact("hunter2 s3cr3t abcdefgh123 opensesame production example.test")).toBe(
    "*** *** *** *** production example.test",
  );
  expect(redact("onlyinmessage onlyinprotocol chat")).toBe("*** *** chat");
  expect(reproduceCommand({ flags: typed }, "exit/status", false, redact)).not.toMatch(
    /hunter2|s3cr3t|abcdefgh|opensesame/,
  );
});

test("secrets are found in commands, URLs and settings files, and settings about secrets are not secrets", () => {
  const secrets = new Secrets();
  secrets.addVariables([
    ["command", " redis-server --requirepass inthecommand --port 6379"],
    ["healthcheck", " redis-cli -a inthecheck ping"],
    ["URL", "amqp://guest:p%40ssword@queue"],
    ["config", "listen 80\npassword: intheconfig\n"],
    ["SESSION_STORE", "redis"],
  ]);
  expect(secrets.redact("inthecommand inthecheck p@ssword intheconfig redis 6379")).toBe("*** *** *** *** redis 6379");
});

test.for([
  ["log job {{id}} => done", { kind: "log", expected: "job {{id}} => done" }],
  ["exec redis: redis-cli get x => 1", { kind: "exec", where: "redis", command: "redis-cli get x", expected: "1" }],
  [`run node -e "x => x"`, { kind: "run", command: `node -e "x => x"`, expected: undefined }],
  ['post /jobs {"a": "b => c"}', { kind: "request", where: "target", method: "POST", body: '{"a": "b => c"}' }],
  ["GET http://api:81/jobs/1 => /done|ok/", { where: "api", port: 81, path: "/jobs/1", expected: "/done|ok/" }],
  ["/jobs/1", { method: "GET", path: "/jobs/1" }],
])("the step %j", ([text, parsed]) => {
  expect(step(text)).toMatchObject(parsed);
});

test("a step that is none, or a log line where something must be done, is refused", () => {
  expect(() => step("redis-cli ping")).toThrow("takes `log TEXT`");
  expect(() => step("log /(/")).toThrow("not valid");
  expect(() => setUpStep("token = log hello")).toThrow("not a log line");
});
