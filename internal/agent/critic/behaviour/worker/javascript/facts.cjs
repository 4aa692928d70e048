// Describes values as facts: expressions, and the literals that they equal.
"use strict";
const { types } = require("node:util");

const MAX_LITERAL = 4000; // characters
const MAX_FACTS = 120;
const MAX_ITEMS = 24;
const NO_LITERAL = Symbol("no literal");

const refuse = () => {
  throw NO_LITERAL;
};
const isObject = (value) => Object(value) === value;
const isName = (key) => /^[a-z_$][\w$]*$/i.test(key);
const isPlain = (value) => Object.getPrototypeOf(value) === Object.prototype && !types.isProxy(value);

/** Writes a value as source text. other writes the objects in it that have no literal. */
function literal(value, other = refuse, depth = 0) {
  const each = (items) => (items.length > MAX_LITERAL / 3 ? refuse() : items.map((item) => literal(item, other, depth + 1)).join(", "));
  let text;
  if (typeof value === "string") text = JSON.stringify(value);
  else if (typeof value === "bigint") text = `${value}n`;
  else if (typeof value === "symbol" || depth > 12) refuse();
  else if (!isObject(value)) text = Object.is(value, -0) ? "-0" : String(value);
  else if (types.isProxy(value)) text = other(value);
  else if (Array.isArray(value) && value.constructor === Array) text = `[${each(value.length > MAX_LITERAL ? refuse() : [...value])}]`;
  else if (value.constructor === RegExp) text = String(value);
  else if (value.constructor === Date) text = `new Date(${value.getTime()})`;
  else if (value.constructor === Set || value.constructor === Map) text = `new ${value.constructor.name}([${each([...value])}])`;
  else if (Buffer.isBuffer(value)) text = `Buffer.from([${each([...value])}])`;
  else if (types.isTypedArray(value)) text = `new ${value.constructor.name}([${each([...value])}])`;
  else if (isPlain(value) && Object.values(Object.getOwnPropertyDescriptors(value)).every((d) => "value" in d)) {
    // Equality ignores the order of keys, so a test could not show a difference in it.
    const keys = other === refuse ? Object.keys(value).sort() : Object.keys(value);
    const key = (name) => (name === "__proto__" ? '["__proto__"]' : isName(name) ? name : JSON.stringify(name));
    text = `{${keys.map((name) => `${key(name)}: ${literal(value[name], other, depth + 1)}`).join(", ")}}`;
  } else text = other(value);
  return text.length > MAX_LITERAL ? refuse() : text;
}

/** The values inside one that has no literal, each with its expression. */
function parts(name, value) {
  if (typeof value === "string") return [[`${name}.length`, value.length], [`${name}.slice(0, 500)`, value.slice(0, 500)], [`${name}.slice(-500)`, value.slice(-500)]];
  if (!isObject(value) || typeof value === "function") return [];
  if (value instanceof Map || value instanceof Set) return [[`[...${name}]`, [...value].slice(0, MAX_ITEMS)]];
  const found = Array.isArray(value) || types.isTypedArray(value) ? [[`${name}.length`, value.length]] : [];
  const keys = found.length > 0 ? Object.keys(Array.prototype.slice.call(value, 0, MAX_ITEMS)) : Object.keys(value).sort().slice(0, 2 * MAX_ITEMS);
  for (const key of keys) {
    const own = Object.getOwnPropertyDescriptor(value, key);
    if ("value" in own) found.push([isName(key) ? `${name}.${key}` : `${name}[${/^\d+$/.test(key) ? key : JSON.stringify(key)}]`, own.value]);
  }
  return found;
}

function summary(name, value, shown) {
  if (typeof value === "function") return [[name, "<function>"]];
  const label = value?.constructor?.name ?? "Object";
  try {
    if (shown && isObject(value) && !Array.isArray(value) && value.toString !== Object.prototype.toString) {
      const text = String(value);
      if (text.length <= MAX_LITERAL) return [[name, `<${label} ${JSON.stringify(text)}>`], [`String(${name})`, JSON.stringify(text)]];
    }
  } catch {
    // It has no text.
  }
  return [[name, `<${label}>`]];
}

/** Walks values breadth first, so that the limit on facts cuts the deepest ones. Names that start with _ are only hashed. */
function describe(roots, shown = true) {
  const seen = new Set();
  const objects = [];
  const walk = (queue, inside) => {
    const facts = [];
    const hidden = [];
    for (const [name, value] of queue) {
      if (facts.length >= MAX_FACTS) break;
      try {
        facts.push([name, literal(value)]);
      } catch {
        if (seen.has(value)) continue;
        seen.add(value);
        facts.push(...summary(name, value, shown && !inside && /^\w+$/.test(name)));
        if (!inside && isObject(value) && !Array.isArray(value)) objects.push([name, value]);
        for (const part of parts(name, value)) (part[0].includes("._") && !inside ? hidden : queue).push(part);
      }
    }
    return [facts, hidden];
  };
  const [facts, rest] = walk(roots, false);
  let hidden = 0;
  for (const letter of rest.length > 0 ? walk(rest, true)[0].join() : "") hidden = (hidden * 31 + letter.charCodeAt(0)) | 0;
  return { facts, hidden, objects };
}

module.exports = { describe, isObject, isPlain, literal, refuse };
