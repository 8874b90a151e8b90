// Runs a plan through an official TypeScript client, and prints what that client saw.
//
//     node typescript_client.js CLIENT < PLAN
//
// The plan and the report are described in test_clients.py.
import { json } from "node:stream/consumers";

const identity = { name: "interop", version: "1" };
const plan = await json(process.stdin);
const capabilities = plan.user ? { elicitation: { form: {} }, roots: {} } : {};

function offerInputs(client, elicitation, roots) {
  if (!plan.user) return;
  client.setRequestHandler(roots, () => ({ roots: plan.user.roots }));
  client.setRequestHandler(elicitation, ({ params }) => {
    report.questions.push(params.message);
    return plan.user.responses.shift();
  });
}

async function version1() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const types = await import("@modelcontextprotocol/sdk/types.js");
  const client = new Client(identity, { capabilities });
  offerInputs(client, types.ElicitRequestSchema, types.ListRootsRequestSchema);
  const call = (params, options) => client.callTool(params, undefined, options);
  return { client, call, StdioClientTransport };
}

async function version2(mode) {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const client = new Client(identity, { capabilities, versionNegotiation: { mode } });
  offerInputs(client, "elicitation/create", "roots/list");
  const call = (params, options) => client.callTool(params, options);
  return { client, call, StdioClientTransport };
}

const clients = {
  "sdk-1": version1,
  "client-2-handshake": () => version2("legacy"),
  "client-2-stateless": () => version2({ pin: "2026-07-28" }),
  "client-2-auto": () => version2("auto"),
};

const { client, call, StdioClientTransport } = await clients[process.argv[2]]();
const report = { tools: [], answers: [], progress: [], questions: [], complaints: [] };

async function listTools() {
  let cursor;
  do {
    const page = await client.listTools(cursor ? { cursor } : undefined);
    report.tools.push(...page.tools.map((tool) => tool.name));
    cursor = page.nextCursor;
  } while (cursor);
}

// A report that crossed the cancellation is no fault, so the client's complaints end there.
async function watchAndCancel(params) {
  const stop = new AbortController();
  const onprogress = ({ progress }) => {
    if (report.progress.push(progress) < 2) return;
    client.onerror = undefined;
    stop.abort();
  };
  await call(params, { onprogress, signal: stop.signal }).catch((error) => {
    if (!stop.signal.aborted) throw error;
  });
}

const [command, ...args] = plan.command;
const transport = new StdioClientTransport({ command, args, env: process.env });
transport.setProtocolVersion = (revision) => (report.revision = revision);
client.onerror = (error) => report.complaints.push(String(error));
await client.connect(transport);
report.server = client.getServerVersion().name;

await listTools();
for (const params of plan.calls) {
  report.answers.push(await call(params).catch((error) => ({ code: error.code ?? `${error}` })));
}
if (plan.endless) await watchAndCancel(plan.endless);
await client.close();
console.log(JSON.stringify(report));
