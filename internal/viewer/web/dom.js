// Building the page. Only prose() parses HTML, and only what the server rendered.

const $ = (id) => document.getElementById(id);

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const prose = (html) => el("div", { className: "prose", dir: "auto", innerHTML: html ?? "" });
const withCode = (line) => line.split(/`([^`]+)`/).map((piece, i) => (i % 2 ? el("code", {}, piece) : piece));
const quiet = (...children) => el("span", { className: "quiet" }, ...children);
const badge = (state) => state && el("span", { className: "badge " + state }, state);

// fill replaces a part of the page. The focus goes to the control with the same ID, or else to the part's own stop.
function fill(id, ...children) {
  const part = $(id), focused = document.activeElement, hadFocus = part.contains(focused);
  const { selectionStart, selectionEnd } = focused;
  part.replaceChildren(...children.flat().filter(Boolean));
  if (!hadFocus || focused === part) return;
  const twin = $(focused.id);
  if (twin && selectionStart !== undefined) twin.setSelectionRange(selectionStart, selectionEnd);
  (twin ?? (id === "reader" ? part : listStop())).focus({ preventScroll: true });
}

// The second click of a double click would land on whatever has taken the button's place.
function button(label, properties, action) {
  return el("button", { ...properties, onclick: (event) => { if (event.detail < 2) attempt(action); } }, label);
}

const fullDate = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const shortDate = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

function age(date) {
  const minutes = Math.floor((Date.now() - date) / 60000);
  if (minutes < 1) return "now";
  if (minutes < 60) return minutes + " min";
  if (minutes < 24 * 60) return Math.floor(minutes / 60) + " h";
  return minutes < 14 * 24 * 60 ? Math.floor(minutes / (24 * 60)) + " d" : shortDate.format(date);
}

function time(stamp, asAge) {
  if (!Date.parse(stamp)) return null;
  const date = new Date(stamp), full = fullDate.format(date);
  return el("time", asAge ? { dateTime: stamp, title: full } : { dateTime: stamp }, asAge ? age(date) : full);
}

function updateAges() {
  for (const node of document.querySelectorAll("time[title]")) node.textContent = age(new Date(node.dateTime));
}

// wrap puts what make returns in place of each match in the text of node. The pattern is one group.
function wrap(node, pattern, make) {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT), texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((text) => pattern.test(text.data))) {
    text.replaceWith(...text.data.split(pattern).map((piece, i) => (i % 2 ? make(piece) : piece)));
  }
  return node;
}

function highlight(node, words = []) {
  const escaped = words.filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return escaped.length ? wrap(node, new RegExp(`(${escaped.join("|")})`, "i"), (word) => el("mark", {}, word)) : node;
}
