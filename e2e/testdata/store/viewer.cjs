// Walks through the viewer in headless Chromium, served by `takeover serve` or hosted by the MCP Apps bridge.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const puppeteer = require("puppeteer-core");
const connect = require("./connect.cjs");

const [takeover, use, pictures, appsModules] = process.argv.slice(2);
const run = (input, ...args) => execFileSync(takeover, args, { input, stdio: "pipe" }).toString();
const MARKUP = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`;

function seed() {
  run(MARKUP, "save", "markup", "--title", MARKUP, "--summary", MARKUP, "--next-action", MARKUP, "--from-ai", MARKUP);
  run("", "store", "comment", "markup", MARKUP, "--author", MARKUP);
  run("## 決定\n請求書は月末に送る。\n\n## 次の手順\n1. テストを書く\n", "save", "billing", "--title", "請求書の設計", "--tag", "design", "--status", "completed");
  run("## User\nWhy does login fail after an hour?\n\n## Assistant\nThe session cookie expires before the token does.\nI raised its lifetime in auth/session.go.\n\n## User\nAdd a test for it.\n",
    "save", "login-bug", "--title", "Login fails after an hour", "--summary", "The cookie expired early. Fixed; a test is still missing.",
    "--tag", "auth,issue:12", "--next-action", "Write the regression test", "--from-project", "shop");
}

// Each host returns the page's frame, a way to turn it dark, and the text that it last sent to a chat.
async function inBrowser(page) {
  const server = spawn(takeover, ["serve"]);
  await once(server.stderr, "data");
  const origin = "http://127.0.0.1:1099";
  const token = fs.readFileSync(process.env.TAKEOVER_HOME + "/serve/token", "utf8").trim();
  await page.browserContext().overridePermissions(origin, ["clipboard-read", "clipboard-sanitized-write"]);

  await page.goto(origin);
  await page.waitForSelector("#token", { visible: true });
  await page.keyboard.type("wrong\n");
  await page.waitForFunction(() => document.body.innerText.includes("not this server's token"));
  await page.screenshot({ path: `${pictures}/browser-token.png` });
  await page.goto("about:blank");
  await page.goto(`${origin}/viewer#token=${token}`);
  await page.waitForFunction(() => location.hash === "");
  return {
    frame: page.mainFrame(),
    dark: () => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]),
    sent: () => page.evaluate(() => navigator.clipboard.readText()),
  };
}

async function inApp(page) {
  const { AppBridge, getToolUiResourceUri } = await import(`${appsModules}/@modelcontextprotocol/ext-apps/dist/src/app-bridge.js`);
  const client = await connect(takeover, { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } } });
  const uri = getToolUiResourceUri((await client.listTools()).tools.find((tool) => tool.name === "handoff_list"));
  const html = (await client.readResource({ uri })).contents[0].text;

  // The bridge runs here, and its messages cross to the frame through the outer page.
  const transport = {
    async start() {}, async close() {},
    send: (message) => page.evaluate((m) => frames[0].postMessage(m, "*"), message),
  };
  await page.exposeFunction("toHost", (message) => transport.onmessage(message));
  const bridge = new AppBridge(client, { name: "test", version: "0" }, { serverTools: {} }, { hostContext: { theme: "light" } });
  let sent;
  bridge.onerror = (error) => assert.fail(error);
  bridge.onmessage = async (message) => { sent = message.content[0].text; return {}; };
  bridge.onsizechange = ({ height }) => page.$eval("iframe", (frame, h) => { frame.height = h; }, height);
  await bridge.connect(transport);

  await page.setViewport({ width: 760, height: 600 });
  await page.setContent(`<iframe sandbox="allow-scripts" width="730"></iframe>`);
  await page.$eval("iframe", (frame, source) => new Promise((loaded) => {
    addEventListener("message", (event) => toHost(event.data));
    Object.assign(frame, { onload: () => loaded(), srcdoc: source });
  }), html);
  return { frame: await (await page.$("iframe")).contentFrame(), dark: () => bridge.setHostContext({ theme: "dark" }), sent: () => sent };
}

async function walk(page, { frame, dark, sent }) {
  const shows = (selector, text) => frame.waitForFunction((s, t) => document.querySelector(s)?.textContent.includes(t), {}, selector, text);
  const lists = (keys) => frame.waitForFunction((k) => [...document.querySelectorAll(".row")].map((row) => row.value).join(" ") === k, {}, keys);
  const click = (label) => frame.locator(`button::-p-text(${label})`).click();
  const picture = (name) => page.screenshot({ path: `${pictures}/${use}-${name}.png` });
  const { keyboard } = page;

  await lists("login-bug billing markup");
  await shows("#detail", "The session cookie expires");
  await frame.click("h1");
  await keyboard.type("cShip it after review\n");
  await shows(".comment", "Ship it after review");
  await shows("#list", "1 comment");
  assert.match(run("", "load", "login-bug"), /Ship it after review/);
  await picture("light");
  await frame.click(".comment button");
  await frame.waitForSelector(".comment", { hidden: true });

  await keyboard.press("l");
  await shows("#toast", "chat.");
  assert.match(await sent(), /<<<takeover handoff .*session cookie.*<<<end handoff/s);

  await keyboard.press("ArrowDown");
  await shows("#detail", "請求書は月末に送る");
  await keyboard.press("Delete");
  await lists("login-bug markup");
  assert.doesNotMatch(run("", "store", "list"), /billing/);
  await shows("#detail", MARKUP);
  await dark();
  await frame.waitForFunction(() => getComputedStyle(document.body).backgroundColor !== "rgb(255, 255, 255)");
  await picture("dark");
  assert.deepEqual(await frame.evaluate(() => [window.ran ?? 0, document.querySelectorAll("img, main script").length]), [0, 0]);
  await click("Undo");
  await lists("login-bug billing markup");

  await click("auth");
  await lists("login-bug");
  await click("auth");
  await lists("login-bug billing markup");
  await keyboard.type("/月末");
  await lists("billing");
  await shows("#detail", "請求書は月末に送る");
  if (use === "browser") await page.setViewport({ width: 400, height: 700 });
  await picture("search");
  await keyboard.type("nothing");
  await shows("#list", "Nothing matches");
}

async function main() {
  seed();
  const browser = await puppeteer.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(), pipe: true,
    args: ["--no-sandbox", "--disable-features=IsolateSandboxedIframes"], defaultViewport: { width: 1100, height: 720 },
  });
  const page = await browser.newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await walk(page, await (use === "app" ? inApp : inBrowser)(page));
  await browser.close();
  console.log("finished");
  process.exit();
}

main();
