// Writes JUnit XML for the runners that cannot say in theirs which file a test is in.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

/** @typedef {{file: string, name: string, skipped?: boolean, failure?: string}} Case */

/** @type {(text: string) => string} */
const escape = (text) => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);

/** @type {(cases: Case[]) => void} */
module.exports = (cases) => {
  const lines = cases.map(({ file, name, skipped, failure }) => {
    const end = failure ? `<failure>${escape(failure.slice(0, 8000))}</failure>` : skipped ? "<skipped/>" : "";
    return `<testcase classname="${escape(file)}" name="${escape(name)}">${end}</testcase>`;
  });
  fs.writeFileSync(path.join(__dirname, "report.xml"), `<testsuite>\n${lines.join("\n")}\n</testsuite>\n`);
};
