// Serves a stdio MCP server over HTTP on loopback, since the conformance suite speaks nothing else.
//
//     node bridge.js PROGRAM [ARGUMENT...]
//
// Prints its URL, and runs until its input ends; its exit status is then the server's. Messages
// cross as the bytes they came in, and the bridge makes none of its own. It reads them only to
// choose the HTTP response that each belongs to, and that response's status.
import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const STATELESS_REVISION = "2026-07-28";
const SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId";
const STATELESS_STATUS = { "-32601": 404, "-32602": 400, "-32021": 400, "-32022": 400 };

const [program, ...args] = process.argv.slice(2);
const server = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
server.on("close", (status) => process.exit(status ?? 1));
process.stdin.on("end", () => server.stdin.end()).resume();

// The requests that await a reply, as {request, response, stateless}.
const exchanges = new Set();

const subscriptionOf = (message) => (message.params ?? message.result)?._meta?.[SUBSCRIPTION_ID];

function belongsTo(message, request) {
  if (!message.method) return message.id === request.id;
  // On stdio a question does not name the call that asks it, but the suite makes one at a time.
  if (message.id !== undefined) return request.method === "tools/call";
  const progressToken = message.params?.progressToken;
  if (progressToken !== undefined) return progressToken === request.params?._meta?.progressToken;
  return subscriptionOf(message) === request.id;
}

function forward(line, message, { response, stateless }) {
  if (!message.method && !response.headersSent) {
    const status = (stateless && STATELESS_STATUS[message.error?.code]) || 200;
    response.writeHead(status, { "Content-Type": "application/json" }).end(line);
    return;
  }
  if (!response.headersSent) response.writeHead(200, { "Content-Type": "text/event-stream" });
  response.write(`data: ${line}\n\n`);
  if (!message.method) response.end();
}

createInterface({ input: server.stdout }).on("line", (line) => {
  const message = JSON.parse(line);
  const exchange = [...exchanges].find(({ request }) => belongsTo(message, request));
  if (exchange) {
    forward(line, message, exchange);
    if (!message.method) exchanges.delete(exchange);
  } else if (subscriptionOf(message) === undefined) {
    // The suite hangs up on its subscriptions. Any other message that it misses is a fault.
    console.error(`no request awaits ${line}`);
    process.exit(1);
  }
});

const http = createServer(async (incoming, response) => {
  if (incoming.method !== "POST") {
    response.writeHead(405, { Allow: "POST" }).end();
    return;
  }
  const body = await text(incoming);
  const request = JSON.parse(body);
  if (request.id === undefined || !request.method) {
    response.writeHead(202).end();
  } else {
    const revision = incoming.headers["mcp-protocol-version"] ?? "";
    const exchange = { request, response, stateless: revision >= STATELESS_REVISION };
    exchanges.add(exchange);
    response.on("close", () => exchanges.delete(exchange));
  }
  server.stdin.write(`${body}\n`);
});
http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
