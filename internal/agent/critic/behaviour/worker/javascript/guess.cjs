// Guesses calls from the number of parameters, for code that no test reaches.
"use strict";
const project = require("./project.cjs");

const SAMPLES = ['"ab c"', "3", "[3, 1, 2]", '["b", "a", "c"]', "{a: 1, b: 2}", "(a) => a"];
const MAX_GUESSES = 36;

function argumentLists(count) {
  const alike = SAMPLES.map((sample) => Array(count).fill(sample));
  let mixed = [[]];
  for (let i = 0; i < Math.min(count, 4); i++) mixed = mixed.flatMap((list) => SAMPLES.map((sample) => [...list, sample]));
  return [...new Set([...alike, ...mixed].map((list) => list.join(", ")))].slice(0, MAX_GUESSES);
}

/** Ways to use an object, such as ".add(3)". */
function members(value) {
  const found = typeof value === "function" ? argumentLists(value.length || 1).slice(0, 2).map((list) => `(${list})`) : [];
  for (let owner = value; owner && !String(Object.hasOwn(owner, "constructor") && owner.constructor).includes("[native code]"); owner = Object.getPrototypeOf(owner)) {
    for (const [name, { get, value: member }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (!/^[a-z$][\w$]*$/i.test(name) || name === "constructor") continue;
      if (get) found.push(`.${name}`);
      if (typeof member === "function") found.push(...argumentLists(member.length).slice(0, 2).map((list) => `.${name}(${list})`));
    }
  }
  return found;
}

/** What only the package's inner files export is private. */
function* guess(functions) {
  const outer = new Set(project.known().filter((entry) => entry.file === project.main).map((entry) => entry.value));
  const done = new Set();
  for (const { name, value } of project.known().slice(0, 200)) {
    if (typeof value !== "function" || done.has(value)) continue;
    done.add(value);
    const made = /^class\b/.test(value) || Object.keys(value.prototype ?? {}).length > 0 ? "new " : "";
    for (const list of argumentLists(value.length).slice(0, functions.includes(name) || functions.includes(value.name) ? MAX_GUESSES : 3)) {
      yield { seed: `${made}${name}(${list})`, made: true, guessed: true, private: outer.size > 0 && !outer.has(value) };
    }
  }
}

module.exports = { guess, members };
