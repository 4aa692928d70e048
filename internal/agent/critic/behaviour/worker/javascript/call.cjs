// Makes one call, and says what it did.
"use strict";
const vm = require("node:vm");
const { edited, parse, walk } = require("./compile.cjs");
const { describe, isObject, isPlain } = require("./facts.cjs");
const { members } = require("./guess.cjs");
const { resolve, root, school } = require("./project.cjs");

const MAX_YIELDS = 200;
// Milliseconds for a promise to settle.
const PATIENCE = 300;
const HUNG = Symbol("hung");
const runner = new vm.Script("$school.run()");

const cpu = () => Object.values(process.cpuUsage()).reduce((user, system) => user + system) / 1e6;

/** Runs work with a limit on CPU time. Node can only limit the time on the clock, so on a busy machine it runs again. */
function limited(work, seconds) {
  school.run = work;
  for (let timeout = Math.ceil(1000 * seconds); ; timeout *= 3) {
    const before = cpu();
    try {
      return runner.runInThisContext({ timeout });
    } catch (error) {
      if (error?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      if (cpu() - before > 0.7 * seconds || timeout > 6000) throw HUNG;
    }
  }
}

/** Compiles a call into a function that returns its result, and leaves its objects in its argument. */
function prepare(text, imports) {
  text = text.replace(/^await /, ""); // A promise is awaited anyway.
  const tree = parse(text, "script");
  const [used, declared, edits] = [new Set(), new Set(), []];
  walk(tree, (node, parent) => {
    if (node.type !== "Identifier" || ((parent.property === node || parent.key === node) && !parent.computed && !parent.shorthand)) return;
    (parent.id === node || parent.params?.includes(node) ? declared : used).add(node.name);
  });
  const entries = [...used].filter((name) => !declared.has(name) && !/^v\d+$/.test(name)).map(resolve).filter(Boolean);
  imports.push(...entries.map((entry) => entry.line));
  const keep = (name, node) => /^(Identifier|Literal|Spread|.*Function)/.test(node.type) || edits.push([node.start, node.start, `($own.${name} = `], [node.end, node.end, ")"]);
  const last = tree.body.at(-1);
  const variables = tree.body.flatMap((node) => node.declarations ?? []).filter((node) => node.id.name && node.end < last.start);
  edits.push([last.start, last.start, `;${variables.map(({ id }) => `$own.${id.name} = ${id.name};`).join("")} ${last.expression ? "return " : ""}`]);
  if (last.expression?.callee?.object?.callee) keep("receiver", last.expression.callee.object);
  last.expression?.arguments?.forEach((arg, i) => keep(`arg${i + 1}`, arg));
  const run = new Function("$own", ...entries.map((entry) => entry.name), edited(text, edits));
  return (own) => run(own, ...entries.map((entry) => entry.value));
}

function take(iterator) {
  const items = [];
  for (const item of iterator) if (items.push(item) === MAX_YIELDS) break;
  return items;
}

function observe(result, own, described, seen) {
  const given = Object.entries(own).filter(([, value]) => isObject(value) && typeof value !== "function");
  const { facts, hidden, objects } = describe([["result", result], ...Object.entries(own).filter(([, value]) => isObject(value))]);
  if (isObject(result) && (Array.isArray(result) || isPlain(result))) {
    for (const [name, value] of given) facts.push([`result === ${name}`, String(result === value)]);
  }
  Object.assign(seen, { facts, hidden, objects: {}, members: {} });
  for (const [name, value] of objects.filter(([path]) => /^v\d+$/.test(path) || (path === "result" && !seen.wrap))) {
    const label = typeof value === "function" ? `function ${value.name}` : isPlain(value) ? Object.keys(value).join() : String(value.constructor?.name);
    seen.objects[name] = label;
    if (!described.has(label)) seen.members[label] = members(value);
    described.add(label);
  }
}

function explain(error, seen) {
  if (error === HUNG || /^Invalid (string|array) length/.test(error?.message)) return Object.assign(seen, { outcome: "hung" });
  const meant = error === school.thrown;
  const inside = meant || school.hits.size > 0 && /Maximum call stack/.test(error?.message) || String(error?.stack).split("\n").some((line) => /^\s+at /.test(line) && line.includes(root) && !line.includes(__dirname));
  const text = error instanceof Error ? `${error.name}: ${error.message}` : typeof error === "string" ? error : "an object";
  Object.assign(seen, { outcome: meant ? "refused" : inside ? "crashed" : "invalid", error: text.slice(0, 2000) });
  if (school.hits.size > 0) Object.assign(seen, { file: school.last >> 24, line: (school.last >> 4) & 0xfffff });
}

async function call(text, seconds, described) {
  const seen = { outcome: "returned", imports: [] };
  let run;
  try {
    run = prepare(text, seen.imports);
  } catch (error) {
    return { outcome: "invalid", error: String(error) };
  }
  school.hits.clear();
  school.thrown = HUNG;
  try {
    let own;
    const pending = limited(() => {
      let result = run((own = {}));
      if (typeof result?.then === "function") return result;
      if (typeof result?.next === "function" && result[Symbol.iterator]) {
        result = take(result);
        seen.wrap = result.length < MAX_YIELDS ? "[...%s]" : `((all) => Array.from({length: ${MAX_YIELDS}}, () => all.next().value))(%s)`;
      }
      observe(result, own, described, seen);
    }, seconds);
    if (pending) {
      let timer;
      seen.wrap = "await %s";
      const result = await Promise.race([pending, new Promise((done) => (timer = setTimeout(done, PATIENCE, HUNG)))]).finally(() => clearTimeout(timer));
      if (result === HUNG) return { outcome: "invalid", error: "its promise is still pending" };
      limited(() => observe(result, own, described, seen), seconds);
    }
  } catch (error) {
    explain(error, seen);
  }
  const polluted = Object.keys(Object.prototype);
  for (const key of polluted) delete Object.prototype[key];
  if (/__proto__|constructor/.test(text)) seen.facts?.push(["Object.keys(Object.prototype)", JSON.stringify(polluted)]);
  return { ...seen, hits: [...school.hits] };
}

module.exports = { call, cpu, limited };
