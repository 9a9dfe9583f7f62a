/**
 * The published runtimes ignore `roleGate`, run a handler whenever the model names its action, and
 * make a stranger the OWNER of their own DM. So only a configured id and the stored room count.
 */
import { errorMessage } from "../../contract/errors.ts";
import type { Message, Runtime } from "../host.ts";
import { CLOSE_THE_SERVER, isOpenServer } from "../http/guard.ts";
import { readSetting, warn } from "../settings.ts";
import { audienceOf, isUnderServer } from "./private-room.ts";

const REMEMBERED_REFUSALS = 500;

/** One person has an id on each connector, so the setting is a list. */
function ownerIds(runtime: Runtime): string[] {
  const setting =
    readSetting(runtime, "BIRDCLAW_OWNER_ENTITY_ID") ??
    readSetting(runtime, "ELIZA_ADMIN_ENTITY_ID");
  return setting?.toLowerCase().match(/[^\s,]+/g) ?? [];
}

async function reasonToRefuse(runtime: Runtime, message: Message): Promise<string | undefined> {
  const owners = ownerIds(runtime);
  const sender = message.entityId.toLowerCase();
  if (owners.length === 0) {
    return "no owner is configured. If that id is yours, set BIRDCLAW_OWNER_ENTITY_ID to it and restart the agent.";
  }
  if (!owners.includes(sender)) {
    return "it is not the owner. If that id is yours, add it to BIRDCLAW_OWNER_ENTITY_ID, which takes ids separated by commas.";
  }
  if (isUnderServer(runtime) && isOpenServer(process.env)) {
    return `the server is open to the network and has no key, so anyone can claim that id. ${CLOSE_THE_SERVER}`;
  }

  const { isPrivate, members } = await audienceOf(runtime, message);
  if (!isPrivate) return "the room is not a direct message. Ask in a private chat with the agent.";
  const present = members.map((id) => id.toLowerCase());
  const allowed = [...owners, runtime.agentId.toLowerCase()];
  if (!present.includes(sender) || !present.every((id) => allowed.includes(id))) {
    return "the room's members are not just the owner and the agent. Start a new private chat.";
  }
  return undefined;
}

/** The gate runs for every message that the agent sees, so it logs each refusal once. */
export function createOwnerGate(): (runtime: Runtime, message: Message) => Promise<boolean> {
  const loggedBy = new WeakMap<Runtime, Set<string>>();
  return async (runtime, message) => {
    const reason = await reasonToRefuse(runtime, message).catch(
      (error) => `the sender or the room could not be checked: ${errorMessage(error)}`,
    );
    if (reason === undefined) return true;

    const line = `The X archive is closed to ${JSON.stringify(message.entityId)}: ${reason}`;
    const logged = loggedBy.get(runtime) ?? new Set();
    if (!logged.has(line)) {
      if (logged.size >= REMEMBERED_REFUSALS) logged.clear();
      loggedBy.set(runtime, logged.add(line));
      warn(runtime, line);
    }
    return false;
  };
}
