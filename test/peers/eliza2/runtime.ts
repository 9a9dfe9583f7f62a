import { AgentRuntime, InMemoryDatabaseAdapter } from "@elizaos/core";
import birdgate from "birdgate/plugin";
import { messenger, scriptedModel, serveCalls } from "../eliza/inside.ts";

const model = scriptedModel("ACTION_PLANNER");
const runtime = new AgentRuntime({
  adapter: new InMemoryDatabaseAdapter(),
  character: { name: "Archivist", bio: ["An invented agent."] },
  plugins: [model.plugin, birdgate],
  enableTrajectories: false,
});
await runtime.initialize();
await runtime.getServiceLoadPromise("BIRDCLAW_SERVICE");

serveCalls(
  {},
  { say: messenger(runtime, model), set: ([key, value]) => runtime.setSetting(key, value) },
);
