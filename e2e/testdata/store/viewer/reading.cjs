// Walks that only read.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const samples = require("./samples.cjs");
const { ORIGIN, run, token, link, serve, visit } = require("./user.cjs");

exports.arrival = async (user) => {
  const { page, keyboard } = user;
  const opened = process.env.HOME + "/opened";
  fs.writeFileSync(process.env.PATH.split(":")[0] + "/xdg-open", `#!/bin/sh\nprintf %s "$1" > ${opened}\n`, { mode: 0o755 });
  await serve("--no-auth", "--open");
  await page.goto(ORIGIN);
  await user.focuses("#token");
  await keyboard.type("wrong\n");
  await user.shows("#refusal", "not this server's token");
  await user.picture("token");
  await page.$eval("#token", (input) => input.select());
  await keyboard.type(link() + "\n");
  await user.shows(".welcome", "takeover install");
  await user.picture("empty");
  await page.click(".command button");
  await user.shows("#toast", "Copied");
  assert.equal(await user.clipboard(), "takeover install");

  run("Try the viewer", "save", "first-note");
  const tab = visit(await page.browser().newPage());
  await tab.page.goto(ORIGIN);
  await tab.shows("#reader", "Try the viewer");

  const ticket = fs.readFileSync(opened, "utf8");
  assert.ok(!ticket.includes(token()));
  for (const [selector, text] of [["#reader", "Try the viewer"], ["#login", "token"]]) {
    const stranger = visit(await (await page.browser().createBrowserContext()).newPage());
    await stranger.page.goto(ticket);
    await stranger.shows(selector, text);
    assert.doesNotMatch(stranger.page.url(), /ticket/);
  }
};

exports.work = async (user) => {
  const { page, keyboard } = user;
  samples.work();
  await user.open();
  await user.shows(".row", "Rehearse the cutover");
  await user.shows(".next", "Make the webhook handler");
  await user.shows(".member", "Conversation");
  await user.shows(".prose .critical", "two receipts");
  await user.lacks("#importing");
  const colours = await page.$$eval(".prose li[class]", (items) => items.map((item) => getComputedStyle(item).backgroundColor));
  assert.equal(new Set(colours).size, 4);
  await user.picture("thread");
  await keyboard.press("l");
  await user.shows("#toast", "Copied");
  assert.match(await user.clipboard(), /<<<takeover .*two receipts/s);

  await page.locator(".member:last-child").click();
  await user.click(".tools a", "Conversation");
  await user.shows(".row[aria-current]", "Retry failed card");
  await page.goBack();
  await page.goBack();
  await user.shows(".prose li", "Never log card numbers");
  await page.click(".source");
  await user.inView(".person.found");
  await user.shows(".person", "How long should we wait");
  await user.shows(".model td", "8 s");
  await user.shows(".actions summary", "go test ./payments");
  await user.dark();
  await user.picture("conversation");

  await keyboard.type("/jitter");
  await user.shows(".row mark", "jitter");
  await user.inView("#reader .found mark");
  await user.picture("search");

  await user.click("#sections a", "Projects");
  await user.click(".row", "shop");
  await user.click("#filters a", "Handovers");
  await user.click(".row", "Speed up product search");
  await user.shows("#reader h1", "Speed up product search");
  await user.picture("handover");
  samples.handover("Refund in part", "Round to the cent");
  await user.shows(".row", "Refund in part");
  await user.shows("#reader h1", "Speed up product search");
  run("", "off");
  await user.shows("#reader", "is off for this project");
  await user.lacks(".row");
};

exports.reading = async (user) => {
  const { page, keyboard } = user;
  const filler = "An ordinary paragraph that says nothing much about anything at all.\n\n";
  run(filler.repeat(12000) + "The quokka is here.\n\n" + filler.repeat(2500), "save", "long", "--title", "A long one");
  samples.handoffs();
  await user.open();
  await user.shows(".prose h3", "The cause");
  await user.shows(".prose td[align=right]", "8 h");
  assert.match(await page.$eval(".prose pre code", (code) => getComputedStyle(code).fontFamily), /monospace/);
  await page.setViewport({ width: 1920, height: 900 });
  assert.ok(await page.$eval(".model p", (p) => p.offsetWidth) < 720);
  await page.setViewport({ width: 1280, height: 800 });
  await user.picture("handoff");

  await user.click(".row", "onerror");
  await user.shows(".comment .prose", samples.MARKUP);
  await user.shows(".prose a", "image: plan");
  assert.deepEqual(await page.evaluate(() => [window.ran ?? 0, document.querySelectorAll("img, #main script, a[href^=javascript]").length]), [0, 0]);

  for (const [query, key] of [["login-bug", "login-bug"], ["design", "billing"], ["quokka", "long"], ["月末", "billing"], ["quokka", "long"]]) {
    await page.click("#reader h1");
    await keyboard.type("/" + query);
    await user.lists(key);
    await user.shows("#reader .quiet", key);
  }
  await user.inView(".found mark");
  assert.ok(await page.$eval("#reader", (reader) => reader.scrollHeight) < 50000);
  const bookmark = page.url();
  await page.reload();
  await user.inView(".found mark");
  assert.equal(await page.$eval("#search", (input) => input.value), "quokka");
  await user.click(".pager a", "First");
  await user.shows(".pager", "Page 1 of");
  await page.goBack();
  await user.inView(".found mark");
  await page.goBack();
  await user.shows("#reader h1", "onerror");
  const tab = visit(await page.browser().newPage());
  await tab.page.goto(bookmark);
  await tab.inView(".found mark");
};

exports.keyboard = async (user) => {
  const { keyboard } = user;
  samples.handoffs();
  await user.open();
  await user.focuses(".row[aria-current]");
  await keyboard.press("ArrowDown");
  await user.shows("#reader h1", "請求書");
  run("More", "save", "newer");
  await user.lists("newer login-bug billing markup");
  await user.focuses("[data-show='handoff/billing']");
  await keyboard.press("Enter");
  await user.focuses("#reader");
  await keyboard.type("cHalf a thou");
  run("", "store", "comment", "billing", "From the shell");
  await user.shows(".comment", "From the shell");
  await keyboard.type("ght\n");
  await user.shows(".comment", "Half a thought");
  await user.focuses("#comment");
  await keyboard.press("Escape");
  await user.focuses("[data-show='handoff/billing']");

  await keyboard.type("/cookie");
  await user.lists("login-bug");
  await user.focuses("#search");
  await keyboard.press("Tab");
  await user.focuses(".row");
  await keyboard.press("Backspace");
  await user.focuses("#search");
  await keyboard.press("Escape");
  await user.lists("newer login-bug billing markup");
  await user.until(() => document.getElementById("search").value === "");
  await user.focuses("[data-show='handoff/billing']");
  await user.shows("#reader h1", "請求書");
  await user.settled();
  await keyboard.press("Delete");
  await user.lists("newer login-bug markup");
  await user.focuses("[data-show='handoff/markup']");
};

exports.phone = async (user) => {
  const { page } = user;
  samples.work();
  await page.setViewport({ width: 375, height: 667, isMobile: true, hasTouch: true });
  await user.open();
  await user.shows(".row", "Retry failed card");
  const top = (selector) => page.$eval(selector, (node) => node.getBoundingClientRect().top / innerHeight);
  assert.ok(await top(".row") < 0.15);
  await user.picture("list");
  await page.tap(".row");
  await user.shows("#reader h1", "Retry failed card");
  assert.ok(await top("article") < 0.1);
  assert.deepEqual(await page.$eval("#reader", (reader) => [reader.scrollWidth <= reader.clientWidth, innerWidth]), [true, 375]);
  await user.picture("thread");
  await page.goBack();
  await user.shows(".row", "Postgres");
};
