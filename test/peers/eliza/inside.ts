/** Runs inside an agent's process, and so imports nothing of ours or of vitest. */
import { randomUUID } from "node:crypto";

const EMBEDDING = Array.from({ length: 384 }, (_, index) => (index === 0 ? 1 : 0));

/**
 * A model that names BIRDCLAW for every message, whoever sent it and whatever it was offered. It
 * gives our small-model prompt no usable answer. `take` gives the prompts since the last call.
 */
export function scriptedModel(plannerType) {
  const script = { params: "", prompts: [], plannerPrompts: [] };
  const answer =
    (type) =>
    async (_runtime, { prompt }) => {
      script.prompts.push(prompt);
      if (type !== plannerType) return "<response><action>RESPOND</action></response>";
      script.plannerPrompts.push(prompt);
      return `<response><thought>The archive.</thought><actions>BIRDCLAW</actions><providers></providers><text>One moment.</text>${script.params}</response>`;
    };
  const types = ["TEXT_SMALL", "TEXT_LARGE", "RESPONSE_HANDLER", "ACTION_PLANNER"];
  const models = Object.fromEntries(types.map((type) => [type, answer(type)]));
  return {
    plugin: {
      name: "scripted-model",
      description: "Always picks BIRDCLAW.",
      models: { ...models, TEXT_EMBEDDING: async () => EMBEDDING },
    },
    setParams: (params) => Object.assign(script, { params }),
    take: () => ({
      prompts: script.prompts.splice(0).join("\n"),
      planner: script.plannerPrompts.splice(0).join("\n"),
    }),
  };
}

/** Takes a message through the runtime's own pipeline, as a connector does. */
export function messenger(runtime, model) {
  return async ({ from, text, type = "DM", roomId = randomUUID(), others = [], params = "" }) => {
    const place = { roomId, worldId: roomId, messageServerId: roomId, channelId: roomId, type };
    for (const entityId of [...others, from]) {
      await runtime.ensureConnection({ ...place, entityId, source: "test", name: "Someone" });
    }
    model.setParams(params);
    const replies = [];
    const content = {
      text,
      source: "test",
      channelType: type,
      mentionContext: { isMention: true },
    };
    await runtime.messageService.handleMessage(
      runtime,
      {
        id: randomUUID(),
        entityId: from,
        agentId: runtime.agentId,
        roomId,
        worldId: roomId,
        content,
        createdAt: Date.now(),
      },
      async (reply) => {
        replies.push(reply.text);
        return [];
      },
    );
    const stored = await runtime.getMemories({ tableName: "messages", roomId });
    return { replies: replies.join("\n"), stored: JSON.stringify(stored), ...model.take() };
  };
}

/** Tells the test that the agent is up, and then answers its calls. */
export function serveCalls(ready, calls) {
  process.on("message", async ({ name, argument }) => {
    try {
      process.send({ value: await calls[name](argument) });
    } catch (error) {
      process.send({ error: error.stack });
    }
  });
  // The runtime's timers outlive `stop`.
  process.on("disconnect", () => process.exit());
  process.send({ value: ready });
}
