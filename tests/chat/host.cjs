// Stands in for LM Studio: runs a built plugin on the real SDK against a small WebSocket host.
// Reads one message a line, and prints what the plugin made of it.

const { createInterface } = require("node:readline");
const { LMStudioClient } = require("@lmstudio/sdk");
const { WebSocketServer } = require("ws");

const [plugin, userFiles] = process.argv.slice(2);
const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
let statuses = [];
let history = [];

function answerCall({ endpoint, parameter }) {
  if (endpoint === "getLocalFileAbsolutePath") return { path: `${userFiles}/${parameter.fileName}` };
  if (endpoint === "processingPullHistory") return { messages: history };
  if (parameter?.update?.state) statuses.push(parameter.update.state.text);
}

function sendMessages(send) {
  const empty = { fields: [] };
  const lines = createInterface({ input: process.stdin });
  lines.on("close", () => process.exit(0));
  lines.on("line", line => {
    const { content, earlier } = JSON.parse(line);
    [statuses, history] = [[], earlier];
    send({
      type: "preprocess",
      taskId: String(Math.random()),
      input: { role: "user", content },
      config: empty,
      pluginConfig: empty,
      globalPluginConfig: empty,
      workingDirectoryPath: null,
      enabledPluginInfos: [],
      pci: "pci",
      token: "token",
    });
  });
}

server.on("connection", socket => {
  const send = frame => socket.send(JSON.stringify(frame));
  socket.on("message", bytes => {
    const frame = JSON.parse(bytes);
    const { type, callId, channelId } = frame;
    if (!type) send({ success: true });
    if (type === "rpcCall") send({ type: "rpcResult", callId, result: answerCall(frame) });
    if (type === "channelCreate") sendMessages(message => send({ type: "channelSend", channelId, message }));
    if (type === "channelSend") console.log(JSON.stringify({ ...frame.message, statuses }));
  });
});

server.on("listening", async () => {
  const client = new LMStudioClient({
    baseUrl: `ws://127.0.0.1:${server.address().port}`,
    clientIdentifier: "test",
    clientPasskey: "test",
    logger: { debug() {}, info() {}, warn: console.error, error: console.error },
  });
  const host = client.plugins.getSelfRegistrationHost();
  await require(plugin).main({ withPromptPreprocessor: run => host.setPromptPreprocessor(run) });
});
