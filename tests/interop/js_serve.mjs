// Serves one agent for each argument, such as `a+b`, on a loopback port, and prints the origin.

import { once } from "node:events";

import express from "express";

export async function serve(agent) {
  console.error = console.warn = () => {};
  const app = express();
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  for (const name of process.argv.slice(2)) {
    app.use(`/${name.replaceAll("+", "\\+")}`, agent(`${origin}/${name}`, new Set(name.split("+"))));
  }
  console.log(origin);
}
