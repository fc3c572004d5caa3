// Hands each message to the running sfiles app and puts its answer in the message's place.
// Every rule is on the other side, in sfiles/actions/user/chat.py.

import type { ChatMessage, PluginContext, PromptPreprocessorController } from "@lmstudio/sdk";
import { readFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
// `sfiles connect --plugin` fills this in, because a plugin's process may get no HOME.
import place from "./place.json";

type App = { url: string; token: string; pid: number };
type Answer = { text: string; remove: string[]; status: string };

const PATIENCE_MS = 120_000;

export async function main(context: PluginContext) {
  context.withPromptPreprocessor(preprocess);
}

async function preprocess(ctl: PromptPreprocessorController, message: ChatMessage) {
  const app = await runningApp();
  if (!app) return message;
  const files = message.getFiles(ctl.client);
  // An empty path still tells sfiles that the message has an attachment.
  const paths = await Promise.all(
    files.map(file => (file.isImage() ? "" : file.getFilePath().catch(() => ""))),
  );
  try {
    const body = { text: message.getText(), files: paths, ...(await placeInChat(ctl)) };
    const answer = await post(app, body, ctl.abortSignal);
    const removed = files.filter((_, index) => answer.remove.includes(paths[index]));
    message.consumeFiles(ctl.client, file => removed.some(r => r.identifier === file.identifier));
    if (answer.text !== message.getText()) message.replaceText(answer.text);
    if (answer.status) ctl.createStatus({ status: "done", text: answer.status });
  } catch (error) {
    if (!ctl.abortSignal.aborted && (error as { code?: string }).code !== "ECONNREFUSED") {
      ctl.createStatus({ status: "error", text: `sfiles did not answer (${error}). See its app.` });
    }
  }
  return message;
}

// The history does not yet hold this message. If it cannot be had, the message still goes on.
async function placeInChat(ctl: PromptPreprocessorController) {
  try {
    const history = await ctl.pullHistory();
    const first = !history.getMessagesArray().some(earlier => earlier.isUserMessage());
    return { first, system: history.getSystemPrompt() };
  } catch {
    return { first: false };
  }
}

async function runningApp(): Promise<App | undefined> {
  const folder = place.dataFolder || process.env.SFILES_HOME;
  if (!folder) return undefined;
  try {
    const app: App = JSON.parse(await readFile(join(folder, "chat.json"), "utf-8"));
    // Signal 0 only tests for the process. A killed app's port may have gone to a stranger.
    process.kill(app.pid, 0);
    return app.url.startsWith("http://127.0.0.1:") ? app : undefined;
  } catch {
    return undefined;
  }
}

// node:http with no shared agent, so that no proxy setting can take a message off the machine.
function post(app: App, body: object, signal: AbortSignal): Promise<Answer> {
  const headers = { Authorization: `Bearer ${app.token}`, "Content-Type": "application/json" };
  const options = { method: "POST", headers, signal, agent: false, timeout: PATIENCE_MS };
  return new Promise((resolve, reject) => {
    const sent = request(app.url, options, response => {
      if (response.statusCode === 200) resolve(json(response) as Promise<Answer>);
      else sent.destroy(new Error(`HTTP ${response.statusCode}`));
    });
    sent.on("timeout", () => sent.destroy(new Error("timed out")));
    sent.on("error", reject);
    sent.end(JSON.stringify(body));
  });
}
