// What a user does: in the shell, and on the page.
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");

const [takeover, name, pictures, appsModules] = process.argv.slice(2);
const ORIGIN = "http://127.0.0.1:1099";
const run = (input, ...args) => execFileSync(takeover, args, { input, stdio: "pipe" }).toString();
const token = () => fs.readFileSync(process.env.TAKEOVER_HOME + "/serve/token", "utf8").trim();
const link = () => `${ORIGIN}/viewer#token=${token()}`;

async function serve(...flags) {
  const server = spawn(takeover, ["serve", ...flags]);
  process.on("exit", () => server.kill("SIGKILL"));
  await once(server.stderr, "data");
  return server;
}

function visit(page, frame = page.mainFrame()) {
  const until = (test, ...args) => frame.waitForFunction(test, { polling: 50 }, ...args).catch((error) => {
    throw new Error(`never true: ${test} with ${args.join(", ")}`, { cause: error });
  });
  return {
    page, frame, until, keyboard: page.keyboard,
    async open(...flags) {
      const server = await serve(...flags);
      await page.goto(link());
      return server;
    },
    shows: (selector, text) => until((s, t) => [...document.querySelectorAll(s)].some((n) => n.checkVisibility() && n.textContent.includes(t)), selector, text),
    lacks: (selector) => until((s) => !document.querySelector(s)?.checkVisibility(), selector),
    lists: (keys) => until((k) => [...document.querySelectorAll(".row")].map((row) => row.dataset.show.split(/[/?]/)[1]).join(" ") === k, keys),
    focuses: (selector) => until((s) => document.activeElement.matches(s), selector),
    settled: () => until(() => !changing),
    inView: (selector) => until((s) => [...document.querySelectorAll(s)].some((node) => {
      const { top, bottom, height } = node.getBoundingClientRect();
      return height > 0 && top >= 0 && bottom <= innerHeight;
    }), selector),
    click: (selector, text) => frame.locator(`${selector}::-p-text(${text})`).click(),
    // slowDoubleClick lets the page change under the pointer between the two clicks.
    async slowDoubleClick(selector, between) {
      await frame.$eval(selector, (node) => node.scrollIntoView({ block: "center" }));
      const { x, y } = await (await frame.$(selector)).clickablePoint();
      await page.mouse.click(x, y);
      await between();
      await this.settled();
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
      await this.settled();
    },
    async clipboard() {
      await page.browserContext().overridePermissions(ORIGIN, ["clipboard-read", "clipboard-sanitized-write"]);
      return page.evaluate(() => navigator.clipboard.readText());
    },
    dark: () => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]),
    picture: (what) => page.screenshot({ path: `${pictures}/${name}-${what}.png` }),
  };
}

module.exports = { takeover, name, appsModules, ORIGIN, run, token, link, serve, visit };
