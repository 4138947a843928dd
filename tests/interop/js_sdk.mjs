// The official JS SDK as a command: ask URL QUESTION, sign ALG PEM < CARD, verify JWKS < CARD.

import { createPrivateKey, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

import { Message, TaskState, generateAgentCardSignature, verifyAgentCardSignature } from "@a2a-js/sdk";
import { ClientFactory, ClientFactoryOptions } from "@a2a-js/sdk/client";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

const text = ({ parts }) => parts[0].content.value;
const stateName = (state) => TaskState[state].replace("TASK_STATE_", "").toLowerCase();

function request(text, taskId) {
  const json = { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }], taskId };
  return { message: Message.fromJSON(json) };
}

const commands = {
  // Asks, answers a question back, streams and cancels. Prints what it heard.
  async ask(url, question) {
    for (const binding of ["JSONRPC", "HTTP+JSON"]) {
      const preference = { preferredTransports: [binding] };
      const options = ClientFactoryOptions.createFrom(ClientFactoryOptions.default, preference);
      const client = await new ClientFactory(options).createFromUrl(url);
      const answered = await client.sendMessage(request(question));
      const asking = await client.sendMessage(request("count"));
      const heard = [client.transport.protocolName, text(answered.artifacts[0]), text(asking.status.message)];
      for await (const { payload } of client.sendMessageStream(request("2", asking.id))) {
        if (payload.$case === "artifactUpdate") heard.push(text(payload.value.artifact));
      }
      for await (const { payload } of client.sendMessageStream(request("count to 3999"))) {
        if (payload.$case === "task") await client.cancelTask({ id: payload.value.id });
        if (payload.$case === "statusUpdate") heard.push(stateName(payload.value.status.state));
      }
      console.log(heard.join("|"));
    }
  },

  async sign(alg, pem) {
    const header = { alg, kid: "theirs", typ: "JOSE" };
    const sign = generateAgentCardSignature(createPrivateKey(readFileSync(pem)), header);
    console.log(JSON.stringify(await sign(readJson(0))));
  },

  // On the raw JSON: the SDK drops the schemes from the object that its resolver returns.
  async verify(jwks) {
    const { keys } = readJson(jwks);
    const verify = verifyAgentCardSignature(async (kid) => keys.find((key) => key.kid === kid));
    console.debug = () => {};
    console.log(await verify(readJson(0)).then(() => "valid", () => "invalid"));
  },
};

const [command, ...operands] = process.argv.slice(2);
await commands[command](...operands);
