// Walks outside a Chromium tab: in Firefox, and hosted by the MCP Apps bridge.
const assert = require("node:assert/strict");
const connect = require("../connect.cjs");
const samples = require("./samples.cjs");
const { takeover, appsModules, run, visit } = require("./user.cjs");

exports.firefox = async (user) => {
  const { page, keyboard } = user;
  async function pasted() {
    await user.shows("#toast", "Copied");
    await page.click("#comment");
    await keyboard.down("Control");
    await keyboard.press("v");
    await keyboard.up("Control");
    const text = await page.$eval("#comment", (box) => box.value);
    await keyboard.press("Escape");
    return text;
  }
  samples.handoffs();
  await user.open();
  await user.shows("#reader h1", "Signing in");
  await user.picture("handoff");
  await page.click("#use");
  assert.match(await pasted(), /<<<takeover handoff .*session cookie.*<<<end handoff/s);
  await keyboard.press("ArrowDown");
  await user.shows("#reader h1", "請求書");
  await keyboard.press("l");
  assert.match(await pasted(), /請求書は月末に送る/);
};

// host puts the view in a frame. The bridge runs here, and its messages cross through the outer page.
async function host(page) {
  const { AppBridge, getToolUiResourceUri } = await import(`${appsModules}/@modelcontextprotocol/ext-apps/dist/src/app-bridge.js`);
  const client = await connect(takeover, { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } } });
  const uri = getToolUiResourceUri((await client.listTools()).tools.find((tool) => tool.name === "handoff_list"));
  const html = (await client.readResource({ uri })).contents[0].text;
  const transport = {
    async start() {}, async close() {},
    send: (message) => page.evaluate((m) => frames[0].postMessage(m, "*"), message),
  };
  await page.exposeFunction("toHost", (message) => transport.onmessage(message));
  const bridge = new AppBridge(client, { name: "test", version: "0" }, { serverTools: {}, openLinks: {} }, { hostContext: { theme: "light" } });
  bridge.onerror = (error) => assert.fail(error);
  bridge.onsizechange = ({ height }) => page.$eval("iframe", (frame, h) => { frame.height = h; }, height);
  const sent = new Promise((resolve) => { bridge.onmessage = async (message) => { resolve(message.content[0].text); return {}; }; });
  const opened = new Promise((resolve) => { bridge.onopenlink = async ({ url }) => { resolve(url); return {}; }; });
  await bridge.connect(transport);

  await page.setViewport({ width: 760, height: 600 });
  await page.setContent(`<iframe sandbox="allow-scripts" width="730"></iframe>`);
  await page.$eval("iframe", (frame, source) => new Promise((loaded) => {
    addEventListener("message", (event) => toHost(event.data));
    Object.assign(frame, { onload: () => loaded(), srcdoc: source });
  }), html);
  return { bridge, sent, opened, user: visit(page, await (await page.$("iframe")).contentFrame()) };
}

exports.app = async ({ page, keyboard }) => {
  samples.handoffs();
  const { bridge, sent, opened, user } = await host(page);
  await user.lists("login-bug billing markup");
  await user.shows(".prose h3", "The cause");
  await user.picture("light");
  await user.frame.click("h1:not(#login *)");
  await keyboard.type("cShip it after review\n");
  await user.shows(".comment", "Ship it after review");
  assert.match(run("", "load", "login-bug"), /Ship it after review/);
  await user.settled();
  await user.frame.click(".comment button");
  await user.lacks(".comment");
  await user.settled();
  await keyboard.press("Escape");
  await keyboard.press("l");
  assert.match(await sent, /<<<takeover handoff .*session cookie.*<<<end handoff/s);

  await keyboard.press("ArrowDown");
  await user.shows("#reader", "請求書は月末に送る");
  await keyboard.press("Delete");
  await user.lists("login-bug markup");
  await user.shows("#reader h1", samples.MARKUP);
  assert.deepEqual(await user.frame.evaluate(() => [window.ran ?? 0, document.querySelectorAll("img, #main script").length]), [0, 0]);
  await user.click(".prose a", "image: plan");
  assert.equal(await opened, "http://127.0.0.1:1098/plan.png");
  await bridge.setHostContext({ theme: "dark" });
  await user.until(() => getComputedStyle(document.body).colorScheme === "dark");
  await user.picture("dark");
  await user.click("#sections a", "Trash");
  await user.click("button", "Restore");
  await user.lists("login-bug billing markup");

  await user.click("#filters a", "sessions");
  await user.lists("login-bug");
  await keyboard.type("/月末");
  await user.lists("billing");
  await user.inView("#reader mark");
  await keyboard.type("nothing");
  await user.shows("#list", "Nothing matches");
};
