// Invented work for the viewer to show.
const { execFileSync } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { run } = require("./user.cjs");

const MARKUP = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`;
const FENCE = "```";

function handoffs() {
  run(`${MARKUP}\n\n![plan](http://127.0.0.1:1098/plan.png) [run](javascript:window.ran=1)`,
    "save", "markup", "--title", MARKUP, "--summary", MARKUP, "--next-action", MARKUP, "--from-ai", MARKUP);
  run("", "store", "comment", "markup", MARKUP, "--author", MARKUP);
  run("## 決定\n請求書は月末に送る。\n\n## 次の手順\n1. テストを書く\n", "save", "billing", "--title", "請求書の設計", "--tag", "design", "--status", "completed");
  run(`## User\nWhy does signing in fail after an hour?\n\n## Assistant\n### The cause\nThe session cookie expires before the token does. ${"It was set long ago. ".repeat(12)}

| What | Lifetime |\n|---|--:|\n| Cookie | 1 h |\n| Token | 8 h |\n\n${FENCE}go\ncookie.MaxAge = int(token.TTL.Seconds())\n${FENCE}\n\n## User\nAdd a test for it.\n`,
  "save", "login-bug", "--title", "Signing in fails after an hour", "--summary", "The cookie expired early. Fixed; a test is still missing.",
  "--tag", "sessions,issue:12", "--next-action", "Write the regression test", "--from-project", "shop");
}

const git = (...args) => execFileSync("git", args, { stdio: "pipe" });

// project makes a repository beside the test's own, and works in it from then on.
function project(name, branch) {
  const dir = path.join(process.cwd(), "..", name);
  if (!fs.existsSync(dir)) {
    git("init", "--initial-branch", "main", dir);
    git("-C", dir, "commit", "--allow-empty", "--message", "Start");
  }
  process.chdir(dir);
  git("checkout", "-B", branch);
}

// conversation leaves a log as Claude Code would. A turn is a prompt, a command and a reply.
function conversation(branch, turns) {
  const sessionId = randomUUID(), cwd = process.cwd(), lines = [];
  let parentUuid = null;
  function add(type, content, stop) {
    const uuid = randomUUID(), message = { role: type, content, ...stop && { id: uuid, stop_reason: stop } };
    lines.push(JSON.stringify({ parentUuid, uuid, type, message, sessionId, cwd, gitBranch: branch, entrypoint: "cli", timestamp: new Date().toISOString() }));
    parentUuid = uuid;
  }
  for (const [prompt, command, reply] of turns) {
    const id = "toolu_" + lines.length;
    add("user", prompt);
    add("assistant", [{ type: "tool_use", id, name: "Bash", input: { command } }], "tool_use");
    add("user", [{ type: "tool_result", tool_use_id: id, content: "ok" }]);
    add("assistant", [{ type: "text", text: reply }], "end_turn");
  }
  const dir = path.join(process.env.CLAUDE_CONFIG_DIR, "projects", cwd.replace(/[^A-Za-z0-9]/g, "-"));
  fs.mkdirSync(dir, { recursive: true });
  fs.writeFileSync(path.join(dir, sessionId + ".jsonl"), lines.join("\n") + "\n");
}

const handover = (title, next, more = "") => run(`# Session Handover - ${title}\n\n${more}## Next Session Priorities\n1. ${next}\n`, "write");

function work() {
  project("field-notes", "offline-sync");
  handover("Sync notes that were edited offline", "Decide what wins when both sides changed a title");
  project("infra", "postgres-17");
  handover("Move staging to Postgres 17", "Rehearse the cutover on a copy of last night's dump", "- 🔴 The replica must be rebuilt before the cutover\n\n");
  project("shop", "faster-search");
  handover("Speed up product search", "Measure the trigram index on the full catalogue");
  project("shop", "retry-payments");
  conversation("retry-payments", [
    ["Retry failed card payments without ever charging twice. Never log card numbers.", "go test ./payments/...",
      "The gateway times out **after** it has taken the money, so a blind retry charges twice.\n\nWe chose an idempotency key for each order because the gateway honours it for 24 hours."],
    ["How long should we wait between tries?", "grep -rn backoff payments", "Use exponential backoff with jitter:\n\n| Try | Wait |\n|---|---|\n| 1 | 2 s |\n| 2 | 8 s |"],
  ]);
  handover("Retry failed card payments safely", "Make the webhook handler ignore a repeated `charge.succeeded`", `## Current Tasks
- 🔴 A webhook that arrives twice still sends two receipts
- 🟡 The backoff is not tested against a slow gateway
- 🟢 Each order now has one idempotency key, in \`payments/retry.go\`
- 🔵 The sandbox card ending in 0341 always times out

`);
}

module.exports = { MARKUP, handoffs, work, handover };
