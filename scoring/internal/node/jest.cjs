// A Jest reporter.
"use strict";
const path = require("node:path");
const write = require("./junit.cjs");

const root = path.dirname(__dirname);

module.exports = class {
  /** @type {(contexts: unknown, run: import("@jest/test-result").AggregatedResult) => void} */
  onRunComplete(contexts, run) {
    write(run.testResults.flatMap((suite) => {
      const file = path.relative(root, suite.testFilePath);
      if (suite.testExecError) {
        const { stack = "", message = "", name = "" } = suite.testExecError;
        return [{ file, name: file, failure: `${name && name + ": "}${message}\n${stack.slice(stack.indexOf("\n    at "))}` }];
      }
      return suite.testResults.map((test) => ({
        file,
        name: [...test.ancestorTitles, test.title].join(" > "),
        skipped: test.status !== "passed",
        failure: test.status === "failed" ? test.failureMessages[0] || "failed" : undefined,
      }));
    }));
  }
};
