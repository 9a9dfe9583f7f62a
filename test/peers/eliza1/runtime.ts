import { AgentRuntime, stringToUuid } from "@elizaos/core";
import bootstrap from "@elizaos/plugin-bootstrap";
import sql, { createDatabaseAdapter, DatabaseMigrationService } from "@elizaos/plugin-sql";
import birdgate from "birdgate/plugin";
import { messenger, scriptedModel, serveCalls } from "../eliza/inside.ts";

const agentId = stringToUuid("Archivist");
const adapter = createDatabaseAdapter({ dataDir: "memory://" }, agentId);
await adapter.init();

// A bare runtime queries its tables before it has made them.
const migrations = new DatabaseMigrationService();
await migrations.initializeWithDatabase(adapter.getDatabase());
migrations.discoverAndRegisterPluginSchemas([sql]);
await migrations.runAllPluginMigrations();

const model = scriptedModel("TEXT_LARGE");
const runtime = new AgentRuntime({
  agentId,
  adapter,
  character: { name: "Archivist", bio: ["An invented agent."] },
  plugins: [bootstrap, model.plugin, birdgate],
});
await runtime.initialize();
await runtime.getServiceLoadPromise("BIRDCLAW_SERVICE");

serveCalls(
  { bun: process.versions.bun },
  { say: messenger(runtime, model), set: ([key, value]) => runtime.setSetting(key, value) },
);
