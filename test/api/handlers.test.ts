import { describe, expect, test, vi } from "vitest";
import { API_ROUTES, statusWithout } from "../../contract/api/routes.ts";
import { BirdgateError } from "../../contract/errors.ts";

const DATA_ROUTES = ["tweets", "inbox", "sync", "digest"];

function backendWith(changes = {}) {
  return {
    status: async () => statusWithout(false, "Install it."),
    isAvailable: async () => true,
    searchTweets: vi.fn(async () => []),
    inbox: vi.fn(async () => []),
    sync: async (collection) => ({ collection, ok: true, summary: "count=1" }),
    digest: async (period) => ({ period, text: "prose" }),
    ...changes,
  };
}

function call(backend, name, query = "", body = undefined) {
  const route = API_ROUTES.find(({ path }) => path === `/api/birdclaw/${name}`);
  return route.handle(backend, { query: new URLSearchParams(query), body });
}

test("there are five routes, under birdclaw's names", () => {
  expect(API_ROUTES.map(({ name, method, path }) => `${name} ${method} ${path}`)).toEqual([
    "birdclaw-status GET /api/birdclaw/status",
    "birdclaw-tweets GET /api/birdclaw/tweets",
    "birdclaw-inbox GET /api/birdclaw/inbox",
    "birdclaw-sync POST /api/birdclaw/sync",
    "birdclaw-digest POST /api/birdclaw/digest",
  ]);
});

test("status is 200 with no backend, and with one that fails", async () => {
  expect(await call(null, "status")).toMatchObject({
    status: 200,
    body: { status: { installed: false, message: expect.any(String) } },
  });
  const broken = backendWith({ status: () => Promise.reject(new Error("disk on fire")) });
  expect(await call(broken, "status")).toMatchObject({
    status: 200,
    body: { status: { installed: true, counts: null, message: "disk on fire" } },
  });
});

describe("parameters", () => {
  test("have defaults", async () => {
    const backend = backendWith();
    await call(backend, "tweets", "q=%20&resource=");
    await call(backend, "inbox");
    expect(backend.searchTweets).toHaveBeenCalledWith({
      resource: "home",
      liked: false,
      bookmarked: false,
      limit: 20,
    });
    expect(backend.inbox).toHaveBeenCalledWith({ kind: "mixed", limit: 20 });
    expect((await call(backend, "digest")).body).toEqual({
      digest: { period: "today", text: "prose" },
    });
  });

  test("a flag is 1 or true, and a repeated key is its first value", async () => {
    const backend = backendWith();
    await call(backend, "tweets", "liked=1&liked=0&bookmarked=yes&q=-a&q=b");
    expect(backend.searchTweets.mock.lastCall[0]).toMatchObject({
      liked: true,
      bookmarked: false,
      query: "-a",
    });
  });

  test.each([
    ["100", 100],
    ["101", 100],
    ["1", 1],
    ["0", 1],
    ["-5", 1],
    ["7.9", 7],
    ["abc", 20],
    ["", 20],
    ["Infinity", 20],
  ])("limit=%s is %i", async (typed, limit) => {
    const backend = backendWith();
    await call(backend, "inbox", `limit=${typed}`);
    expect(backend.inbox.mock.lastCall[0].limit).toBe(limit);
  });

  test.each([
    ["tweets", "resource=all", undefined, "resource"],
    ["inbox", "kind=spam", undefined, "kind"],
    ["sync", "", undefined, "collection"],
    ["sync", "", { collection: "--all" }, "collection"],
    ["sync", "", { collection: ["likes"] }, "collection"],
    ["digest", "", { period: "year" }, "period"],
  ])("%s with %s %j is 400 and names %s", async (route, query, body, name) => {
    expect(await call(backendWith(), route, query, body)).toEqual({
      status: 400,
      body: { error: expect.stringContaining(`${name} must be one of`) },
    });
  });
});

test.each(DATA_ROUTES)("%s is 503 with no archive, before any parameter is read", async (route) => {
  const missing = backendWith({ isAvailable: async () => false });
  expect(await call(missing, route, "resource=x&kind=x", { period: "x" })).toEqual({
    status: 503,
    body: { error: "Install it.", installed: false },
  });
  expect(await call(undefined, route)).toMatchObject({ status: 503, body: { installed: false } });
});

test("a failure is 502 with its message, and a binary that went away is 503", async () => {
  const failing = (code) =>
    backendWith({ inbox: () => Promise.reject(new BirdgateError(code, "why")) });
  expect(await call(failing("timeout"), "inbox")).toEqual({ status: 502, body: { error: "why" } });
  expect(await call(failing("not-installed"), "inbox")).toEqual({
    status: 503,
    body: { error: "why", installed: false },
  });
});
