// Runs test files without their framework, and records the calls that they make into the project. What a test asserts
// does not matter here, so one stand-in serves for every framework and assertion library.
"use strict";
const path = require("node:path");
const { cpu, limited } = require("./call.cjs");
const { describe, isObject, isPlain, literal, refuse } = require("./facts.cjs");
const project = require("./project.cjs");

const MAX_STEPS = 10;
const MAX_REACHED = 1500;
const MAX_OTHERS = 25; // for each function
const FRAMEWORKS = /^(node:)?(assert|test|ava|tape?|tap|vitest|mocha|jasmine|chai.*|assume|should|expect.*|uvu|sinon|power-assert|unexpected|@jest\/globals|bun:test|@hapi\/(lab|code))(\/.*)?$/;

const targets = new WeakMap(); // by proxy
const proxies = new WeakMap(); // by target
const stories = new Map(); // the statements that made and changed each variable
const counts = new Map();
const sent = new Set();
let send;
let step = 0;
let setUps = [];

function attempt(work, ...args) {
  try {
    work.apply(standIn(), args)?.catch?.(() => {});
  } catch {
    // The test has made its calls so far.
  }
}

/** A function and an object that accepts anything, and runs each function that it is given. */
function standIn(name = "") {
  return new Proxy(function () {}, {
    get: (_, key) => (key === "then" || key === "__esModule" ? undefined : typeof key === "symbol" ? () => "" : standIn(/^(only|skip|concurrent|serial)$/.test(key) ? name : key)),
    construct: () => standIn(),
    apply(_, __, args) {
      const bodies = args.filter((arg) => typeof arg === "function" && !targets.has(arg));
      if (name === "fn") return bodies[0] ?? (() => {});
      if (name === "each" || name === "for") return (...rest) => Array.from(args[0], (row) => attempt(rest.at(-1), ...(Array.isArray(row) && name === "each" ? row : [row])));
      if (name === "beforeEach") return void setUps.push(...bodies);
      const outer = [...setUps];
      for (const body of bodies) {
        if (/^(it|test|specify)$/.test(name)) for (const setUp of outer) attempt(setUp, standIn());
        attempt(body, standIn(), standIn());
      }
      setUps = outer;
      return standIn();
    },
  });
}

function write(value) {
  return literal(value, (other) => {
    const known = targets.get(other) ?? targets.get(proxies.get(other));
    if (known) return known.text;
    if (typeof other === "function") {
      const text = String(other).replace(/\s+/g, " ");
      return globalThis[other.name] === other ? other.name : text.length < 200 && !/\/\/|\[native code]/.test(text) && /^(function|async|\(|\w+ =>)/.test(text) ? `(${text})` : "(() => {})";
    }
    if (other instanceof Error) return `new ${other.name in globalThis ? other.name : "Error"}(${write(other.message)})`;
    if (other instanceof Promise) return "Promise.resolve(1)";
    if (other instanceof URL) return `new URL(${write(other.href)})`;
    const parent = Object.getPrototypeOf(other);
    const base = parent === null ? "Object.create(null)" : isPlain(parent) && !Object.hasOwn(parent, "constructor") ? `Object.create(${write(parent)})` : "new (class {})()";
    return require("node:util").types.isProxy(other) ? refuse() : `Object.assign(${base}, ${write({ ...other })})`;
  });
}

function storyOf(call) {
  return new Map((call.match(/\bv\d+\b/g) ?? []).flatMap((name) => [...(stories.get(name) ?? [])]));
}

function emit(call, callee) {
  const script = [...[...storyOf(call)].sort((a, b) => a[0] - b[0]).map(([, text]) => text), call].join("; ");
  const reached = [...project.school.hits].some((hit) => project.order.spans[hit >> 24].some(([first, last]) => first <= ((hit >> 4) & 0xfffff) && ((hit >> 4) & 0xfffff) <= last));
  const [key, tally] = [script.replace(/\bv\d+\b/g, "v"), reached ? "" : callee.replace(/^v\d+/, "v")];
  const count = counts.get(tally) ?? 0;
  // Beyond a limit, ever fewer are taken, so that later tests are still heard.
  counts.set(tally, count + 1);
  if (sent.has(key) || (reached ? count % (1 + Math.floor((4 * count) / MAX_REACHED) ** 2) > 0 : count >= MAX_OTHERS)) return;
  sent.add(key);
  send({ seed: script, reached });
}

const unwrap = (value) => targets.get(value)?.value ?? value;
const stateOf = (value) => JSON.stringify({ ...describe([["v", value]], false), objects: [] });

/** Makes a call for a test, and remembers it if it made an object or changed its receiver. */
function recorded(callee, args, receiver, run) {
  let call;
  try {
    call = `${callee}(${args.map(write).join(", ")})`;
  } catch {
    return run(args.map(unwrap));
  }
  const owner = targets.get(receiver)?.text.match(/^v\d+/)?.[0];
  const before = owner && stateOf(unwrap(receiver));
  project.school.hits.clear();
  let result;
  try {
    result = run(args.map(unwrap));
  } finally {
    emit(call, callee);
  }
  const story = storyOf(call);
  const hasMethods = typeof result === "function" || (isObject(result) && (isPlain(result) ? Object.values(result).some((v) => typeof v === "function") : !String(result.constructor).includes("[native code]")));
  if (story.size >= MAX_STEPS || proxies.has(result) || !hasMethods) {
    // The private fields of a class cannot be seen, so a method that returns nothing or its receiver counts as a change.
    if (owner && story.size < MAX_STEPS && (result === undefined || result === unwrap(receiver) || before !== stateOf(unwrap(receiver)))) stories.set(owner, story.set(++step, call));
    return proxies.get(result) ?? result;
  }
  stories.set(`v${++step}`, story.set(step, `const v${step} = ${call}`));
  return watched(result, `v${step}`);
}

/** Wraps a function or an object of the project, which text gives, so that calls on it are recorded. */
function watched(value, text) {
  if (!isObject(value) || targets.has(value)) return value;
  if (proxies.has(value) && !text.startsWith("v")) return proxies.get(value);
  // A blank target lets the proxy answer freely for a frozen value too.
  const proxy = new Proxy(typeof value === "function" ? function () {}.bind() : {}, {
    apply: (_, self, args) => recorded(text, args, self, (real) => Reflect.apply(value, unwrap(self), real)),
    construct: (_, args) => recorded(`new ${text}`, args, undefined, (real) => Reflect.construct(value, real)),
    get(_, key) {
      const member = value[key];
      const usable = typeof key === "string" && /^[a-z$][\w$]*$/i.test(key) && !/^(constructor|prototype|call|apply|bind)$/.test(key);
      if (typeof member === "function" && !usable && typeof value !== "function") return member.bind(value);
      return usable && (typeof member === "function" || (isObject(member) && Object.values(member).some((v) => typeof v === "function"))) ? watched(member, `${text}.${key}`) : member;
    },
    set: (_, key, item) => Reflect.set(value, key, item),
    has: (_, key) => key in value,
    getPrototypeOf: () => Object.getPrototypeOf(value),
  });
  targets.set(proxy, { value, text });
  if (!text.includes(".") || !text.startsWith("v")) proxies.set(value, proxy);
  return proxy;
}

/** What a test gets from one of the project's files: the same exports, watched, under names that a call can use. */
function exportsForTest(file) {
  const all = project.load(file);
  const entries = project.exportsOf(file).map(([, entry]) => entry).filter(({ name, value }) => project.resolve(name)?.value === value);
  const named = (value) => {
    const entry = entries.find((one) => one.value === value);
    return entry && (typeof value === "function" || Object.values(Object(value)).some((v) => typeof v === "function")) ? watched(value, entry.name) : value;
  };
  if (typeof all === "function" || !(project.isModule(all) || isPlain(Object(all)))) return named(all);
  return Object.defineProperty(Object.fromEntries(Object.entries(all).map(([key, value]) => [key, named(value)])), "__esModule", { value: all.__esModule });
}

async function record(seconds, sendReply) {
  send = sendReply;
  const globals = ["describe", "context", "suite", "it", "test", "specify", "expect", "before", "beforeAll", "beforeEach", "after", "afterAll", "afterEach", "jest", "vi"];
  for (const name of globals) globalThis[name] = standIn(name);
  Object.defineProperty(Object.prototype, "should", { get: () => standIn(), set() {}, configurable: true });
  project.hooks.forTest = (specifier, get, own) => {
    try {
      return own ? exportsForTest(own) : FRAMEWORKS.test(specifier) ? standIn("test") : get();
    } catch {
      return standIn();
    }
  };
  const until = cpu() + seconds;
  for (const file of project.order.tests ?? []) {
    setUps = [];
    try {
      if (cpu() < until && !/\.(d|test-d)\.|fixtures?\//.test(file)) limited(() => project.load(path.join(project.root, file)), Math.max(until - cpu(), 0.2));
    } catch {
      // The other files may load.
    }
    await new Promise((done) => setTimeout(done, 2));
  }
  send = () => {};
  delete Object.prototype.should;
  for (const name of globals) delete globalThis[name];
}

module.exports = { record };
