// Runs one walk through the viewer in a headless browser.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const puppeteer = require("puppeteer-core");
const { name, visit } = require("./viewer/user.cjs");

const walks = { ...require("./viewer/reading.cjs"), ...require("./viewer/changing.cjs"), ...require("./viewer/hosts.cjs") };
const onPath = (...programs) => execFileSync("sh", ["-c", programs.map((p) => "command -v " + p).join(" || ")]).toString().trim();

async function main() {
  const browser = await puppeteer.launch({
    defaultViewport: { width: 1280, height: 800 },
    ...name === "firefox" ? { browser: "firefox", executablePath: onPath("firefox-esr", "firefox") } : {
      executablePath: onPath("chromium"), pipe: true,
      args: ["--disable-features=IsolateSandboxedIframes", ...process.getuid() === 0 ? ["--no-sandbox"] : []],
    },
  });
  const page = await browser.newPage();
  page.on("pageerror", (error) => assert.fail(error));
  page.on("console", (message) => assert.doesNotMatch(message.text(), /Content.Security.Policy/));
  page.on("request", (request) => assert.match(request.url(), /^(http:\/\/127\.0\.0\.1:1099\/|data:|about:)/));
  try {
    await walks[name](visit(page));
  } catch (error) {
    await visit(page).picture("failure");
    throw error;
  } finally {
    await browser.close();
  }
  console.log("finished");
  process.exit();
}

main();
