// Turns a project's file, whether CommonJS, an ES module or TypeScript, into one function that can be run again and again.
"use strict";
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const vm = require("node:vm");
// Node's own parser, which --expose-internals lends, spares the project a dependency.
const acorn = require("internal/deps/acorn/acorn/dist/acorn");

const parse = (text, sourceType) =>
  acorn.parse(text, { ecmaVersion: "latest", sourceType, locations: true, allowReturnOutsideFunction: true, allowHashBang: true });

/** Calls visit for a node and all below it, parents first. */
function walk(node, visit, parent) {
  visit(node, parent);
  for (const value of Object.values(node)) {
    for (const child of Array.isArray(value) ? value : [value]) if (typeof child?.type === "string") walk(child, visit, node);
  }
}

/** Applies edits of the form [from, to, text]. Those at one offset keep their order. */
function edited(text, edits) {
  let out = "";
  let at = 0;
  for (const [from, to, insert] of edits.sort((a, b) => a[0] - b[0])) {
    out += text.slice(at, Math.max(at, from)) + insert;
    at = Math.max(at, to);
  }
  return out + text.slice(at);
}

/** Loads one of the project's tools, which pnpm may keep out of sight. */
function tool(name, near) {
  const store = path.resolve("node_modules/.pnpm");
  const hidden = fs.existsSync(store) ? fs.readdirSync(store).filter((entry) => entry.startsWith(`${name}@`)) : [];
  for (const from of [near, ...hidden.map((entry) => path.join(store, entry, "node_modules", "_"))]) {
    try {
      return Module.createRequire(from)(name);
    } catch {
      // It may be in the next place.
    }
  }
}

let stripTypes;

function typeStripper(near) {
  const esbuild = tool("esbuild", near);
  if (esbuild) return (text, file) => esbuild.transformSync(text, { loader: file.endsWith("x") ? "tsx" : "ts", sourcemap: true, target: "es2022" });
  const ts = tool("typescript", near);
  if (ts?.transpileModule) {
    return (text, fileName) => {
      const out = ts.transpileModule(text, { fileName, compilerOptions: { module: "esnext", target: "es2022", sourceMap: true, jsx: "react" } });
      return { code: out.outputText, map: out.sourceMapText };
    };
  }
  if (Module.stripTypeScriptTypes) return (text) => ({ code: Module.stripTypeScriptTypes(text) });
  throw new Error("TypeScript needs the package typescript or esbuild in node_modules, or Node.js 22.13 or later");
}

/** Edits that make each branch report a hit. */
function coverage(tree, site) {
  const edits = [];
  const wrap = (node, before, after) => edits.push([node.start, node.start, before], [node.end, node.end, after]);
  walk(tree, (node, parent) => {
    const hit = () => `$school.hit(${site(node.loc.start)})`;
    if (node.directive || node.type === "BlockStatement" || parent?.type === "LabeledStatement" || parent?.type === "Program") return;
    if (/Statement$|VariableDeclaration/.test(node.type)) {
      if (parent.type === "BlockStatement" || parent.type === "SwitchCase") edits.push([node.start, node.start, `;${hit()};`]);
      else if ([parent.body, parent.consequent, parent.alternate].includes(node)) wrap(node, `{${hit()};`, "}");
    } else if (parent?.type === "ConditionalExpression" ? node !== parent.test : parent?.type === "LogicalExpression" ? node === parent.right : parent?.expression === true && node === parent.body) {
      wrap(node, `(${hit()}, `, ")");
    }
  });
  return edits;
}

function boundNames(declaration) {
  const names = declaration.id ? [declaration.id.name] : [];
  for (const { id } of declaration.declarations ?? []) {
    walk(id, (node, parent) => node.type === "Identifier" && (parent?.key !== node || parent.shorthand) && names.push(node.name));
  }
  return names;
}

/** Takes out imports and exports, and returns statements that do their work. */
function linking(tree, edits) {
  const getters = [];
  const links = [];
  const nameOf = (node) => JSON.stringify(node.name ?? node.value);
  for (const node of tree.body.filter((statement) => /^(Import|Export)/.test(statement.type))) {
    const { declaration, source, specifiers = [] } = node;
    if (node.type === "ExportDefaultDeclaration") {
      const named = /Declaration$/.test(declaration.type) && declaration.id;
      edits.push([node.start, node.start + "export default".length, named ? "" : "$exports.default ="], [node.end, node.end, ";"]);
      if (named) getters.push(`default: () => ${named.name}`);
    } else if (declaration) {
      edits.push([node.start, declaration.start, ""]);
      getters.push(...boundNames(declaration).map((name) => `${name}: () => ${name}`));
    } else {
      edits.push([node.start, node.end, ";"]);
      const whole = { ImportDefaultSpecifier: '"default"', ImportNamespaceSpecifier: '"*"' };
      if (node.type === "ImportDeclaration") {
        links.push(`$link($imports, ${source.raw}, {${specifiers.map((s) => `${s.local.name}: ${whole[s.type] ?? nameOf(s.imported)}`)}});`);
      } else if (node.type === "ExportAllDeclaration") {
        links.push(`$link($exports, ${source.raw}${node.exported ? `, {${nameOf(node.exported)}: "*"}` : ""});`);
      } else if (source) {
        links.push(`$link($exports, ${source.raw}, {${specifiers.map((s) => `${nameOf(s.exported)}: ${nameOf(s.local)}`)}});`);
      } else {
        getters.push(...specifiers.map((s) => `${nameOf(s.exported)}: () => ${s.local.name}`));
      }
    }
  }
  return getters.length + links.length === 0 && !tree.body.some((node) => node.type.startsWith("Export")) ? "" : `"use strict"; $school.define($exports, {${getters}}); ${links.join("")}`;
}

/** Compiles a file. site, if given, numbers a place in it by its line in the original text. */
function compile(file, site) {
  let text = fs.readFileSync(file, "utf8").replace(/^\uFEFF?(#!.*)?/, "");
  let map;
  if (/\.([cm]?ts|[jt]sx)$/.test(file)) {
    const out = (stripTypes ??= typeStripper(file))(text, file);
    [text, map] = [out.code, site && out.map && new Module.SourceMap(JSON.parse(out.map))];
  }
  let tree;
  try {
    tree = parse(text, "script");
  } catch {
    tree = parse(text, "module");
  }
  const edits = site ? coverage(tree, ({ line, column }) => site(map ? (map.findEntry(line - 1, column).originalLine ?? 0) + 1 : line)) : [];
  walk(tree, (node) => {
    if (node.type === "ThrowStatement") edits.unshift([node.start + 5, node.start + 5, " $school.thrown ="]);
    if (node.type === "MetaProperty" && node.meta.name === "import") edits.push([node.start, node.end, "$meta"]);
    if (node.type === "ImportExpression") edits.push([node.start, node.start + 6, "$import"]);
  });
  const prelude = linking(tree, edits);
  // Imports are looked up through with, so that they stay live in a cycle of modules.
  const body = (kind) => `${prelude ? "with ($imports) " : ""}return (${kind} () { ${prelude}${edited(text, edits)}\n}).call(${prelude ? "" : "exports"});`;
  const parameters = ["module", "exports", "require", "__filename", "__dirname", "$exports", "$imports", "$link", "$meta", "$import"];
  try {
    return vm.compileFunction(body("function"), parameters, { filename: file });
  } catch {
    return vm.compileFunction(body("async function"), parameters, { filename: file });
  }
}

module.exports = { compile, edited, parse, walk };
