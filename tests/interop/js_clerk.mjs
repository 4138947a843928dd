// Agents on the official JS SDK, with the arguments and skills of python_clerk.py.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";

import { serve } from "./js_serve.mjs";

const TOKEN = "Bearer open-sesame-4711";

const saying = (text) => ({ messageId: randomUUID(), role: "ROLE_AGENT", parts: [{ text }] });

function setStatus(bus, ids, state, text) {
  const status = { state: `TASK_STATE_${state}`, message: text && saying(text) };
  bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status })));
}

const clerk = {
  async execute({ userMessage, task, taskId, contextId }, bus) {
    const [part] = Message.toJSON(userMessage).parts;
    const skillId = task ? "count" : userMessage.metadata.skillId;
    if (skillId === "echo") return bus.publish(AgentEvent.message(Message.fromJSON(saying(part.text))));
    const ids = { taskId, contextId };
    const add = (part, append = false) => {
      const update = { ...ids, artifact: { artifactId: "a", parts: [part] }, append };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
    };
    const status = { state: "TASK_STATE_SUBMITTED" };
    bus.publish(AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status })));
    if (skillId === "add") {
      add({ data: part.data.reduce((total, term) => total + term) });
    } else if (skillId === "shout") {
      add({ raw: btoa(atob(part.raw).toUpperCase()) });
    } else if (skillId === "count" && Number(part.text)) {
      setStatus(bus, ids, "WORKING", "counting");
      for (let number = 1; number <= Number(part.text); number++) {
        await sleep(20);
        add({ text: `${number} ` }, number > 1);
      }
    } else if (skillId === "count") {
      return setStatus(bus, ids, "INPUT_REQUIRED", "How far?");
    } else {
      return setStatus(bus, ids, "FAILED", "It broke");
    }
    setStatus(bus, ids, "COMPLETED");
  },
  async cancelTask(taskId, bus) {
    setStatus(bus, { taskId }, "CANCELED");
  },
};

function agent(base, traits) {
  const protocolBinding = traits.has("rest") ? "HTTP+JSON" : "JSONRPC";
  const card = AgentCard.fromJSON({
    name: "Clerk",
    supportedInterfaces: [{ url: `${base}/api`, protocolBinding, protocolVersion: "1.0" }],
    capabilities: { streaming: traits.has("streaming") },
    defaultInputModes: ["text/plain"],
    skills: [
      { id: "add", inputModes: ["application/json"] },
      ...["echo", "shout", "count", "fail"].map((id) => ({ id })),
    ],
    securitySchemes: { staff: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), clerk);
  const binding = traits.has("rest") ? restHandler : jsonRpcHandler;
  const guard = (request, response, next) => {
    const isOpen = !traits.has("guarded") || request.header("authorization") === TOKEN;
    return isOpen ? next() : response.sendStatus(401);
  };
  return express
    .Router()
    .use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }))
    .use("/api", guard, binding({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
}

await serve(agent);
