const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

module.exports = async function connect(takeover, capabilities = {}) {
  const client = new Client({ name: "test", version: "0" }, { capabilities });
  await client.connect(new StdioClientTransport({ command: takeover, args: ["mcp"], env: process.env }));
  return client;
};
