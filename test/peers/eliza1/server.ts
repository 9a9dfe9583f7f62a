import { AgentServer } from "@elizaos/server";
import { scriptedModel, serveCalls } from "../eliza/inside.ts";

const model = scriptedModel("TEXT_LARGE");
const server = new AgentServer();
await server.start({ port: Number(process.env.SERVER_PORT), dataDir: `${process.env.HOME}/db` });

// By name, as a user's character file has it.
const plugins = ["@elizaos/plugin-bootstrap", "birdgate/plugin"];
const [runtime] = await server.startAgents([
  {
    character: { name: "Archivist", bio: ["An invented agent."], plugins },
    plugins: [model.plugin],
  },
]);
await runtime.getServiceLoadPromise("BIRDCLAW_SERVICE");

serveCalls(
  { agentId: runtime.agentId, url: `http://127.0.0.1:${process.env.SERVER_PORT}` },
  {
    prompts: model.take,
    // To the plugin the server now looks open to the network, while it stays on loopback.
    forgetBind: () => delete process.env.SERVER_HOST,
  },
);
