// Agents on the official JS SDK, with the arguments and skills of python_agent.py.

import { randomUUID } from "node:crypto";

import { AgentCard, Message, Task } from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler, restHandler } from "@a2a-js/sdk/server/express";
import express from "express";

import { serve } from "./js_serve.mjs";

const TOKEN = "Bearer open-sesame-4711";

const skill = (id, examples, more) => {
  return { id, name: id, description: "A skill.", tags: ["test"], examples, ...more };
};
const saying = (text) => ({ messageId: randomUUID(), role: "ROLE_AGENT", parts: [{ text }] });

const executor = {
  async execute({ userMessage, taskId, contextId }, bus) {
    const { skillId } = userMessage.metadata;
    if (skillId === "echo") {
      bus.publish(AgentEvent.message(Message.fromJSON(saying("Hello"))));
      return bus.finished();
    }
    let status = { state: "TASK_STATE_FAILED", message: saying("It broke") };
    if (skillId === "ask") {
      status = { state: "TASK_STATE_INPUT_REQUIRED", message: saying("When?") };
    } else if (skillId === "add" && userMessage.parts[0].content.$case === "data") {
      status = { state: "TASK_STATE_COMPLETED" };
    }
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status })));
    bus.finished();
  },
  async cancelTask() {},
};

function card(base, traits) {
  const interfaces = [["/rpc", "JSONRPC", "1.0"], ["/rest", "HTTP+JSON", "1.0"]];
  if (traits.has("compatible")) interfaces.push(["/rpc", "JSONRPC", "0.3"]);
  const isAble = traits.has("able");
  return {
    name: "Desk",
    description: "Answers.",
    version: "1.0.0",
    supportedInterfaces: interfaces.map(([path, protocolBinding, protocolVersion]) => {
      return { url: base + path, protocolBinding, protocolVersion };
    }),
    capabilities: { streaming: isAble, pushNotifications: isAble, extendedAgentCard: isAble },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [
      skill("echo", ["Hello"]),
      skill("add", ['{"a": 1, "b": 2}'], { inputModes: ["application/json"] }),
      skill("ask", ["Book a room"]),
      ...(traits.has("failing") ? [skill("fail", ["Divide by zero"])] : []),
    ],
    ...(traits.has("secured") && {
      securitySchemes: { staff: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
      securityRequirements: [{ schemes: { staff: {} } }],
    }),
  };
}

function agent(base, traits) {
  const json = card(base, traits);
  const extended = { ...json, skills: [...json.skills, skill("audit")] };
  const requestHandler = new DefaultRequestHandler(
    AgentCard.fromJSON(json),
    new InMemoryTaskStore(),
    executor,
    undefined,
    undefined,
    undefined,
    traits.has("equipped") ? AgentCard.fromJSON(extended) : undefined,
  );
  const isKnown = (request) => request.header("authorization") === TOKEN;
  const userBuilder = async (request) => ({ isAuthenticated: isKnown(request), userName: "staff" });
  const legacyCompat = { enabled: traits.has("compatible") };

  const router = express.Router();
  const cardHandler = agentCardHandler({ agentCardProvider: requestHandler, legacyCompat });
  router.use("/.well-known/agent-card.json", cardHandler);
  if (traits.has("guarded")) {
    router.use((request, response, next) => (isKnown(request) ? next() : response.sendStatus(401)));
  }
  router.use("/rpc", jsonRpcHandler({ requestHandler, userBuilder, legacyCompat }));
  router.use("/rest", restHandler({ requestHandler, userBuilder }));
  return router;
}

await serve(agent);
