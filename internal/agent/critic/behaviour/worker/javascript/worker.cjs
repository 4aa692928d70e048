// Answers requests from standard input. Each starts from freshly loaded code.
"use strict";
const fs = require("node:fs");
const { call, cpu } = require("./call.cjs");
const { guess } = require("./guess.cjs");
const project = require("./project.cjs");
const { record } = require("./record.cjs");

// Seconds that one request may take on the clock, beyond its last call.
const PATIENCE = 8;
const { exit } = process;
const { stringify } = JSON;

function send(reply) {
  const line = Buffer.from(`${stringify(reply)}\n`);
  for (let at = 0; at < line.length; ) at += fs.writeSync(1, line, at);
}

function readLine() {
  const chunks = [];
  do {
    const chunk = Buffer.alloc(1 << 16);
    chunks.push(chunk.subarray(0, fs.readSync(0, chunk) || exit(0)));
  } while (chunks.at(-1).at(-1) !== 10);
  return Buffer.concat(chunks).toString();
}

async function serve(request) {
  const [began, used, described] = [Date.now(), cpu(), new Set()];
  project.reset();
  if (request.record) {
    for (const seed of guess(project.order.functions ?? [])) send(seed);
    await record(request.total / 2, send);
  }
  for (const text of request.calls ?? []) {
    send(await call(text, request.each, described));
    if (cpu() - used > request.total || Date.now() - began > 1000 * PATIENCE) break;
  }
  send({ end: true, cpu: Math.max(cpu() - used, (Date.now() - began) / 1000 / 100) }); // Waiting costs a little too.
}

async function main() {
  // Node's own streams would make the pipes non-blocking.
  for (const name of ["stdin", "stdout", "stderr"]) {
    const value = new (require("node:stream").Duplex)({ read() {}, write: (chunk, encoding, done) => done() });
    Object.defineProperty(process, name, { value });
  }
  process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
  process.exit = (code) => {
    throw (project.school.thrown = new Error(`the program exits with ${code}`));
  };
  Error.stackTraceLimit = 30;
  // A function's text changes with any edit, and is no part of its behaviour.
  const { toString } = Function.prototype;
  Function.prototype.toString = function () {
    const text = toString.call(this);
    return text.includes("$school.") ? `${text.startsWith("class") ? "class" : "function"} ${this.name}() {}` : text;
  };
  try {
    project.reset();
  } catch (error) {
    fs.writeSync(2, `${error}\n`);
    exit(1);
  }
  send({ ready: true, root: project.root });
  for (;;) await serve(JSON.parse(readLine()));
}

main().catch(() => exit(1));
