// Runs node:test on each file in a process of its own: builtin.cjs FILE...
"use strict";
const os = require("node:os");
const { run } = require("node:test");
const write = require("./junit.cjs");

/** @type {(file: string) => Promise<import("./junit.cjs").Case[]>} */
async function runFile(file) {
  const cases = [];
  const titles = [];
  let stderr = "";
  for await (const { type, data } of run({ files: [file] })) {
    if (type === "test:stdout" || type === "test:stderr") {
      process.stdout.write(data.message); // so that the sandbox sees a flood
      if (type === "test:stderr") stderr = (stderr + data.message).slice(-8000);
    } else if (type === "test:start") {
      titles.splice(data.nesting, Infinity, data.name);
    } else if (type === "test:pass" || type === "test:fail") {
      const error = data.details.error;
      const whole = data.nesting === 0 && data.name.endsWith(file);
      if (error?.failureType === "subtestsFailed" && data.details.type !== "suite") {
        cases.push({ file, name: whole ? file : titles.slice(0, data.nesting + 1).join(" > "), failure: "A subtest failed." });
      } else if (whole) {
        cases.push({ file, name: file, failure: error && (stderr || "school: ended early") });
      } else if (data.details.type !== "suite") {
        const name = [...titles.slice(0, data.nesting), data.name].join(" > ");
        cases.push({ file, name, skipped: Boolean(data.skip || data.todo), failure: error && String(error.cause?.stack ?? error.cause ?? error) });
      }
    }
  }
  return cases;
}

const queue = process.argv.slice(2);
const workers = Array.from({ length: os.availableParallelism() }, async () => {
  const cases = [];
  while (queue.length > 0) cases.push(...(await runFile(queue.shift())));
  return cases;
});
Promise.all(workers).then((cases) => {
  write(cases.flat());
  process.exit(1); // as the other runners do, for the failing sentinel
});
