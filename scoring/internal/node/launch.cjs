// Starts an installed package's program: launch.cjs PACKAGE ARGUMENT...
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const name = process.argv[2];
const folder = module.paths.map((modules) => path.join(modules, name)).find((dir) => fs.existsSync(dir));
if (folder) {
  console.log("school: started");
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  const program = fs.realpathSync(path.join(folder, bin[name] ?? bin));
  process.argv.splice(1, 2, program);
  import(pathToFileURL(program));
}
