// Loads the project's own files, and gives the names in a call their meaning. Installed packages are left to Node.
"use strict";
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { compile } = require("./compile.cjs");

const root = fs.realpathSync(".");
const order = JSON.parse(fs.readFileSync(path.join(__dirname, "order.json"), "utf8"));
const changed = order.paths.map((file) => path.join(root, file));
const EXTENSIONS = [".ts", ".js", ".mjs", ".cjs", ".mts", ".cts", ".tsx", ".jsx"];

const school = {
  hits: new Set(),
  last: 0,
  thrown: undefined,
  hit(site) {
    school.hits.add((school.last = site));
  },
  define(target, getters) {
    Object.defineProperty(target, "__esModule", { value: true });
    for (const [name, get] of Object.entries(getters)) Object.defineProperty(target, name, { get, enumerable: true, configurable: true });
  },
};
Object.defineProperty(globalThis, "$school", { value: school });

const isFile = (file) => fs.existsSync(file) && fs.statSync(file).isFile();
const isTest = (file) => /(^|\/)(tests?|specs?|__tests__)(\/|\.\w+$)|[._-](test|spec)\.\w+$/.test(path.relative(root, file));
const manifestIn = (folder) => (isFile(`${folder}/package.json`) ? JSON.parse(fs.readFileSync(`${folder}/package.json`, "utf8")) : undefined);

function packageOf(file) {
  for (let folder = path.dirname(file); ; folder = path.dirname(folder)) {
    const manifest = manifestIn(folder);
    if (manifest || folder.length <= root.length) return { folder, manifest: manifest ?? {} };
  }
}

/** The source file for a path. A built file stands for its source, which is what changed. */
function sourceAt(name, viaFolder = true) {
  const stem = name.replace(/\.[cm]?jsx?$/, "");
  const source = stem.replace(/\/(dist|build|out)(\/(cjs|esm|es))?\//, "/src/");
  const found = [...(source === stem ? [] : EXTENSIONS.map((e) => source + e)), name, ...EXTENSIONS.map((e) => stem + e), `${name}.json`].find(isFile);
  if (found || !viaFolder) return found;
  let main = manifestIn(name)?.exports ?? manifestIn(name)?.main ?? "index";
  while (main && typeof main === "object") main = main["."] ?? main.import ?? main.default ?? Object.values(main)[0];
  return [String(main), `${main}/index`, "src/index", "index"].map((entry) => sourceAt(path.join(name, entry), false)).find(Boolean);
}

function locate(specifier, from) {
  if (/^(\.|\/)/.test(specifier)) return sourceAt(path.resolve(path.dirname(from), specifier));
  const { folder, manifest } = packageOf(from);
  if (/^[@~]\//.test(specifier)) return sourceAt(path.join(folder, "src", specifier.slice(2)));
  if (`${specifier}/`.startsWith(`${manifest.name}/`)) return sourceAt(path.join(folder, specifier.slice(manifest.name.length + 1)));
}

const compiled = new Map();
const located = new Map();
let modules = new Map();
let names = new Map();
/** Lets the recorder replace what a test file imports. */
const hooks = { forTest: (specifier, load) => load() };

function requireFrom(from, specifier) {
  const key = `${from}\0${specifier}`;
  if (!located.has(key)) located.set(key, locate(specifier, from));
  const file = located.get(key);
  const own = file && EXTENSIONS.includes(path.extname(file)) && !file.includes("/node_modules/");
  const get = () => (own ? load(file) : Module.createRequire(from)(file ?? specifier));
  return isTest(from) ? hooks.forTest(specifier, get, own && !isTest(file) && file) : get();
}

const isModule = (value) => value?.__esModule === true || value?.[Symbol.toStringTag] === "Module";

function load(file) {
  if (modules.has(file)) return modules.get(file).exports;
  const module = { exports: {}, filename: file };
  const index = changed.indexOf(file);
  let count = 0;
  if (!compiled.has(file)) compiled.set(file, compile(file, index < 0 ? undefined : (line) => (index << 24) | (line << 4) | (count++ & 15)));
  const require = Object.assign((specifier) => requireFrom(file, specifier), { resolve: Module.createRequire(file).resolve, cache: {} });
  const link = (target, specifier, wanted) => {
    const from = require(specifier);
    for (const [name, theirs] of Object.entries(wanted ?? Object.fromEntries(Object.keys(from).filter((key) => key !== "default" && !(key in target)).map((key) => [key, key])))) {
      const get = () => (theirs === "*" || (theirs === "default" && !isModule(from)) ? from : from[theirs]);
      Object.defineProperty(target, name, { get, enumerable: true, configurable: true });
    }
  };
  const meta = { url: pathToFileURL(file).href, filename: file, dirname: path.dirname(file), env: {} };
  modules.set(file, module);
  try {
    compiled.get(file)(module, module.exports, require, file, meta.dirname, module.exports, Object.create(null), link, meta, async (specifier) => require(specifier));
  } catch (error) {
    modules.delete(file);
    throw error;
  }
  return module.exports;
}

const { folder: home, manifest } = packageOf(changed[0]);
const main = sourceAt(home);
const camel = (text) => text.replace(/^@.*\/|\.[cm]?[jt]sx?$/g, "").replace(/\W+(.?)/g, (_, letter) => letter.toUpperCase());

/** The names that a file exports, each with its value and with how to import it: "kind\tname\tfile". */
function exportsOf(file) {
  const all = load(file);
  const entry = (kind, name, value) => [name, { name, value, file, line: [kind, name, path.relative(root, file)].join("\t") }];
  const stem = camel(path.basename(file));
  const own = file === main && manifest.name ? camel(manifest.name) : stem === "index" ? camel(path.basename(path.dirname(file))) : stem;
  const whole = isModule(all) ? all.default : all;
  const plain = isModule(all) || typeof all !== "function";
  const found = Object.keys(Object(all)).filter((name) => name !== "default" && /^[\w$]+$/.test(name)).map((name) => entry(isModule(all) ? "named" : "property", name, all[name]));
  const wholes = whole === undefined ? [] : [own, whole?.name].filter((name) => /^[a-z_$][\w$]*$/i.test(name ?? "0") && name !== "default").map((name) => entry("default", name, whole));
  return plain ? [...found, ...wholes] : [...wholes, ...found];
}

/** Loads the project afresh. It fails if none of the changed files loads. */
function reset() {
  [modules, names] = [new Map(), new Map()];
  const errors = [];
  for (const file of new Set([main, ...changed].filter((one) => one && isFile(one)))) {
    try {
      for (const [name, entry] of exportsOf(file)) if (!names.has(name)) names.set(name, entry);
    } catch (error) {
      if (changed.includes(file)) errors.push(error);
    }
  }
  if (errors.length > 0 && errors.length === changed.filter(isFile).length) throw errors[0];
}

let sources;

function sourceFiles(folder, found = []) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (found.length > 1500 || /^(\.|node_modules$|dist$|build$|coverage$|examples?$|bench|bin$|scripts$)|\.(d|config|min)\./.test(entry.name) || isTest(file)) continue;
    if (entry.isDirectory()) sourceFiles(file, found);
    else if (EXTENSIONS.includes(path.extname(file))) found.push([file, fs.readFileSync(file, "utf8")]);
  }
  return found;
}

/** Finds a name in the package's entry point, the changed files, or else a file that seems to export it. */
function resolve(name) {
  if (name === "require") return { name, value: (specifier) => requireFrom(path.join(home, "index.js"), specifier), line: "" };
  if (!names.has(name) && !(name in globalThis)) {
    const exported = new RegExp(`\\bexports?\\b[^;(=]*(= *\\{[^}]*)?(?<![\\w$])${name.replaceAll("$", "\\$")}\\b`);
    const candidates = (sources ??= sourceFiles(home)).filter(([file, text]) => camel(path.basename(file)) === name || exported.test(text));
    names.set(name, undefined);
    for (const [file] of candidates.slice(0, 3)) {
      try {
        names.set(name, names.get(name) ?? new Map(exportsOf(file)).get(name));
      } catch {
        // Another file may export it.
      }
    }
  }
  return names.get(name);
}

module.exports = { changed, exportsOf, hooks, isModule, isTest, known: () => [...names.values()].filter(Boolean), load, main, order, reset, resolve, root, school };
