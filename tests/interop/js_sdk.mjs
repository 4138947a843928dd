// The official JS SDK as a command: ask URL QUESTION, sign ALG PEM < CARD, verify JWKS < CARD.

import { createPrivateKey, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

import { Message, generateAgentCardSignature, verifyAgentCardSignature } from "@a2a-js/sdk";
import { ClientFactory, ClientFactoryOptions } from "@a2a-js/sdk/client";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

const commands = {
  async ask(url, question) {
    for (const binding of ["JSONRPC", "HTTP+JSON"]) {
      const preference = { preferredTransports: [binding] };
      const options = ClientFactoryOptions.createFrom(ClientFactoryOptions.default, preference);
      const client = await new ClientFactory(options).createFromUrl(url);
      const json = { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text: question }] };
      const reply = await client.sendMessage({ message: Message.fromJSON(json) });
      console.log(client.transport.protocolName, reply.parts[0].content.value);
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
