// Saves in one process and loads in another, through the TypeScript SDK's client.
const assert = require("node:assert/strict");
const connect = require("./connect.cjs");

async function main(takeover) {
  const [first, second] = [await connect(takeover), await connect(takeover)];
  assert.equal((await second.listTools()).tools.length, 14); // from here on the client checks output schemas

  const conversation = "日本語の会話😀\n".repeat(40000);
  const saved = await first.callTool({ name: "handoff_save", arguments: { key: "a", summary: "要約", conversation, tags: ["x"] } }, undefined, { onprogress() {} });
  assert.ok(!saved.isError, saved.content[0].text);

  const loaded = await second.callTool({ name: "handoff_load", arguments: { key: "a" } });
  assert.ok(loaded.content[0].text.includes("## Conversation\n" + conversation + "<<<end handoff"));
  assert.equal(loaded.structuredContent.summary, "要約");
  assert.deepEqual((await second.callTool({ name: "handoff_list" })).structuredContent.handoffs[0].tags, ["x"]);
  assert.equal((await second.callTool({ name: "handoff_load", arguments: { key: "b" } })).isError, true);

  await Promise.all([first.close(), second.close()]);
  console.log("finished");
}

main(...process.argv.slice(2));
