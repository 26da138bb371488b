// Walks that change the store, or lose the server.
const assert = require("node:assert/strict");
const { once } = require("node:events");
const samples = require("./samples.cjs");
const { run, serve } = require("./user.cjs");

const stored = (key) => run("", "load", key);

exports.deleting = async (user) => {
  const { page, keyboard } = user;
  run("The first", "save", "first");
  run("The second", "save", "second");
  run("The third", "save", "third");
  for (const word of ["one", "two", "three", "four"]) run("", "store", "comment", "third", "Remark " + word);
  await user.open();
  const comments = (n) => user.until((count) => document.querySelectorAll(".comment").length === count, n);
  await comments(4);
  await user.slowDoubleClick(".comment button", () => comments(3));
  assert.match(stored("third"), /Remark two/);
  for (const [key, left] of [["Delete", 2], ["Backspace", 1]]) {
    await (key === "Delete" ? page.focus(".comment button") : page.click(".comment .prose"));
    await keyboard.press(key);
    await comments(left);
    await user.settled();
    await keyboard.press(key);
  }
  await user.click("#toast button", "Undo");
  await comments(2);
  assert.match(stored("third"), /Remark three/);

  await user.settled();
  await user.slowDoubleClick("#delete", () => user.shows("#reader h1", "The second"));
  assert.match(stored("second"), /The second/);
  await page.reload();
  await user.lists("second first");
  await user.click("#sections a", "Trash");
  await user.shows("#reader h1", "The third");
  await user.picture("trash");
  await page.click("#restore");
  await user.lists("third second first");

  await user.click(".row", "The second");
  await user.shows("#reader h1", "The second");
  await keyboard.press("Backspace");
  await user.lists("third first");
  await user.settled();
  run("Newer work", "save", "second");
  await keyboard.press("u");
  await user.shows("#toast", "A newer handoff has the key second");
  await user.settled();
  await keyboard.press("u");
  await user.settled();
  assert.match(stored("second"), /Newer work/);
  await user.click("#toast button", "Swap them");
  await user.shows("#reader h1", "The second");

  run("Changed in the shell", "save", "second");
  await user.shows("#reader .prose", "Changed in the shell");
  await page.click("#use");
  await user.shows("#toast", "Copied");
  assert.match(await user.clipboard(), /Changed in the shell/);
};

exports.outage = async (user) => {
  const { keyboard } = user;
  samples.handoffs();
  let server = await user.open();
  await user.shows("#reader h1", "Signing in");
  await keyboard.press("Delete");
  await user.lists("billing markup");
  await user.settled();
  server.kill();
  await once(server, "exit");
  await keyboard.press("u");
  await user.shows("#toast", "not answer");
  await user.shows("#offline", "does not answer");
  await user.picture("stopped");
  await user.lacks("#toast");
  await user.shows("#offline", "does not answer");
  server = await serve();
  await user.lacks("#offline");
  await keyboard.press("u");
  await user.lists("login-bug billing markup");
  await user.shows("#reader h1", "Signing in");
  await user.settled();

  server.kill("SIGSTOP");
  await keyboard.press("ArrowDown");
  await keyboard.press("Delete");
  await user.shows("#offline", "does not answer");
  server.kill("SIGCONT");
  await user.lacks("#offline");
  await user.shows("#reader h1", "請求書");
  assert.equal(JSON.parse(run("", "store", "list", "--json")).length, 3);
};
