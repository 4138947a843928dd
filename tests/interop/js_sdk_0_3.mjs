// The official JS SDK 0.3 as a command: URL QUESTION.
// It asks, answers a question back, streams and cancels, and prints what it heard.

import { randomUUID } from "node:crypto";

import { ClientFactory } from "a2a-js-sdk-0.3/client";

const text = ({ parts }) => parts[0].text;

function request(text, taskId) {
  const parts = [{ kind: "text", text }];
  return { message: { kind: "message", messageId: randomUUID(), role: "user", parts, taskId } };
}

const [url, question] = process.argv.slice(2);
// The SDK resolves the card's path against the URL, which keeps its last segment only before a slash.
const client = await new ClientFactory().createFromUrl(`${url}/`);
const answered = await client.sendMessage(request(question));
const asking = await client.sendMessage(request("count"));
const heard = [text(answered.artifacts[0]), text(asking.status.message)];
for await (const event of client.sendMessageStream(request("2", asking.id))) {
  if (event.kind === "artifact-update") heard.push(text(event.artifact));
}
for await (const event of client.sendMessageStream(request("count to 3999"))) {
  if (event.kind === "task") await client.cancelTask({ id: event.id });
  if (event.kind === "status-update") heard.push(event.status.state);
}
console.log(heard.join("|"));
