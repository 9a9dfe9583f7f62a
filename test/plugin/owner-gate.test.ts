import { randomUUID } from "node:crypto";
import { expect, test, vi } from "vitest";
import { birdclawAction } from "../../plugin/index.ts";
import {
  AGENT_ID,
  isolateEnvironment,
  message,
  OWNER_ID,
  STRANGER_ID,
  scriptedRuntime,
} from "./stand-ins.ts";

isolateEnvironment();

const members = (...ids) => ({ getParticipantsForRoom: async () => ids });
const owners = (own, admin) => ({
  settings: { BIRDCLAW_OWNER_ENTITY_ID: own, ELIZA_ADMIN_ENTITY_ID: admin },
});
const unreachable = () => Promise.reject(new Error("database is down"));

test.for([
  ["no owner is set", owners(), {}, "set BIRDCLAW_OWNER_ENTITY_ID"],
  [
    "a stranger is in their own DM",
    members(AGENT_ID, STRANGER_ID),
    { entityId: STRANGER_ID },
    STRANGER_ID,
  ],
  ["the admin is not the plugin's owner", owners(STRANGER_ID, OWNER_ID), {}, "not the owner"],
  [
    "the room is a group of two",
    { getRoom: async () => ({ type: "GROUP" }) },
    { content: { channelType: "DM" } },
    "not a direct message",
  ],
  [
    "the message says that it is from a group",
    {},
    { content: { channelType: "GROUP" } },
    "not a direct message",
  ],
  ["the room is unknown", { getRoom: async () => null }, {}, "not a direct message"],
  ["a third party is in the DM", members(AGENT_ID, OWNER_ID, STRANGER_ID), {}, "members"],
  ["the room has no members", members(), {}, "members"],
  ["the room cannot be read", { getRoom: unreachable }, {}, "database is down"],
  ["the members cannot be read", { getParticipantsForRoom: unreachable }, {}, "database is down"],
  ["the message has no sender", {}, { entityId: undefined }, "could not be checked"],
])("closed when %s", async ([, options, fields, logged]) => {
  const { runtime, exec } = scriptedRuntime(options);
  const asked = message("search", fields);

  expect(await birdclawAction.validate(runtime, asked)).toBe(false);
  const result = await birdclawAction.handler(runtime, asked, undefined, { op: "inbox" });
  expect(result).toMatchObject({ success: false, data: { error: "OWNER_ONLY" } });
  expect(exec).not.toHaveBeenCalled();
  expect(runtime.logger.warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(logged));
});

test.for([
  ["the plugin's setting", owners(OWNER_ID)],
  ["the host's admin", owners(undefined, OWNER_ID)],
  ["a list, in capitals", owners(`${STRANGER_ID}, ${OWNER_ID.toUpperCase()}`)],
])("open to the owner named by %s", async ([, options]) => {
  const { runtime } = scriptedRuntime(options);
  expect(await birdclawAction.validate(runtime, message("search"))).toBe(true);
});

function serverRuntime(options) {
  const { runtime, service } = scriptedRuntime(options);
  runtime.getService = (type) => ({ BIRDCLAW_SERVICE: service, "message-bus-service": {} })[type];
  return runtime;
}

test("closed on a server where anyone can claim the owner's id", async () => {
  const runtime = serverRuntime();
  const isOpen = () => birdclawAction.validate(runtime, message("search"));
  expect(await isOpen()).toBe(false);
  vi.stubEnv("SERVER_HOST", "127.0.0.1");
  expect(await isOpen()).toBe(true);
  vi.stubEnv("SERVER_HOST", "0.0.0.0");
  expect(await isOpen()).toBe(false);
  vi.stubEnv("ELIZA_SERVER_AUTH_TOKEN", "key");
  expect(await isOpen()).toBe(true);
});

const PAIR = [AGENT_ID, OWNER_ID];

test.for([
  ["the web client's DM, whose room is stored as a group", true, "GROUP", "DM", PAIR, "DM"],
  ["the same, when the message does not say DM", false, "GROUP", "DM", PAIR, undefined],
  ["a group channel whose message says DM", false, "GROUP", "GROUP", PAIR, "DM"],
  ["a group channel whose room is stored as a DM", false, "DM", "GROUP", PAIR, "DM"],
  ["a DM channel with a silent third member", false, "DM", "DM", [...PAIR, STRANGER_ID], "DM"],
  ["a connector's DM, which has no channel", true, "DM", undefined, [], undefined],
  ["a connector's group whose message says DM", false, "GROUP", undefined, [], "DM"],
])("on the server, %s: open is %s", async ([, isOpen, roomType, type, members, channelType]) => {
  vi.stubEnv("ELIZA_SERVER_AUTH_TOKEN", "key");
  const runtime = serverRuntime({
    getRoom: async () => ({ type: roomType, channelId: randomUUID() }),
    adapter: {
      getChannelDetails: async () => (type ? { type } : null),
      getChannelParticipants: async () => members,
    },
  });
  const asked = message("search", { metadata: { channelType } });
  expect(await birdclawAction.validate(runtime, asked)).toBe(isOpen);
});
