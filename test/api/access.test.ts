import { describe, expect, test } from "vitest";
import { API_ROUTES } from "../../contract/api/routes.ts";
import { BROWSE_ROUTES } from "../../origin/api/browse-routes.ts";
import { readWebSettings } from "../../origin/api/settings.ts";
import { HOST, homeWith, MCP_SETTINGS, TOKEN } from "../mcp/origin.ts";
import { startWeb, WEB_TOKEN } from "./origin.ts";

const home = await homeWith();
const web = await startWeb(home, { ...MCP_SETTINGS, BIRDCLAW_WEB_HOSTS: "Desk.Example" });
const NO_TOKEN = { "x-birdclaw-token": undefined };
const ROUTES = [...API_ROUTES, ...BROWSE_ROUTES, { method: "POST", path: "/api/birdclaw/session" }];

const statusWith = async (headers, server = web) => (await server.get("tweets", headers)).status;
const cookieIn = (response) => response.headers["set-cookie"]?.[0].split(";")[0];

describe("the web token", () => {
  test.each(ROUTES)("$path needs it, from loopback too", async ({ method, path }) => {
    const { status, headers } = await web.send(method, path, NO_TOKEN);
    expect(status).toBe(401);
    expect(headers["cache-control"]).toBe("no-store");
  });

  test("is refused when wrong, cut short, a bearer, a cookie or in the query", async () => {
    expect(await statusWith({})).toBe(200);
    for (const token of ["", "wrong", WEB_TOKEN.slice(0, -1), `${WEB_TOKEN}x`]) {
      expect(await statusWith({ "x-birdclaw-token": token })).toBe(401);
    }
    expect(await statusWith({ ...NO_TOKEN, authorization: `Bearer ${WEB_TOKEN}` })).toBe(401);
    expect(await statusWith({ ...NO_TOKEN, cookie: `birdgate_${web.port}=${WEB_TOKEN}` })).toBe(
      401,
    );
    expect((await web.get(`tweets?token=${WEB_TOKEN}`, NO_TOKEN)).status).toBe(401);
  });

  test("does not open /mcp, nor the MCP token the API", async () => {
    expect(await web.mcp.status()).toBe(200);
    const headers = { authorization: `Bearer ${WEB_TOKEN}`, "x-birdclaw-token": WEB_TOKEN };
    expect(await web.mcp.status({ headers })).toBe(401);
    expect(await statusWith({ "x-birdclaw-token": TOKEN })).toBe(401);
    expect(await statusWith({ ...NO_TOKEN, authorization: `Bearer ${TOKEN}` })).toBe(401);
  });

  test("is made anew when unset or blank, and an empty header is not it", async () => {
    expect(readWebSettings({}).token).not.toBe(readWebSettings({}).token);
    const server = await startWeb(home, { BIRDCLAW_WEB_TOKEN: " " });
    const token = new URL(server.link).searchParams.get("token");
    expect(token).toHaveLength(43);
    expect(await statusWith({ "x-birdclaw-token": "" }, server)).toBe(401);
    expect(await statusWith({ "x-birdclaw-token": token }, server)).toBe(200);
  });
});

describe("the link", () => {
  test("sets a cookie that scripts and other paths never see, and leaves the address", async () => {
    const response = await web.send("GET", `/birdclaw?tab=likes&token=${WEB_TOKEN}`, NO_TOKEN);
    expect(response).toMatchObject({ status: 303, headers: { location: "/birdclaw?tab=likes" } });
    const [cookie] = response.headers["set-cookie"];
    expect(cookie.split("; ")).toEqual(
      expect.arrayContaining(["HttpOnly", "SameSite=Strict", "Path=/api/birdclaw"]),
    );
    expect(cookie).not.toContain(WEB_TOKEN);
    expect(await statusWith({ ...NO_TOKEN, cookie: cookieIn(response) })).toBe(200);
  });

  test("sets nothing for a wrong token", async () => {
    const response = await web.send("GET", "/birdclaw?token=wrong", NO_TOKEN);
    expect(response.status).toBe(303);
    expect(cookieIn(response)).toBeUndefined();
  });

  test("its cookie dies with the token", async () => {
    const value = cookieIn(await web.post("session", {})).split("=")[1];
    const rotated = await startWeb(home, { BIRDCLAW_WEB_TOKEN: "another-token" });
    const cookie = `birdgate_${rotated.port}=${value}`;
    expect(await statusWith({ ...NO_TOKEN, cookie }, rotated)).toBe(401);
  });
});

describe("Host", () => {
  test.each(["localhost:1", "LOCALHOST", "[::1]:3000", "desk.example"])(
    "%s passes",
    async (host) => {
      expect(await statusWith({ host })).toBe(200);
    },
  );

  test.each([
    "other.example",
    "localhost.other.example",
    "127.0.0.1.other.example",
    "192.0.2.7",
    undefined,
  ])("%s gets neither the API nor the page", async (host) => {
    expect(await statusWith({ host })).toBe(403);
    expect((await web.send("GET", "/birdclaw", { host })).status).toBe(403);
  });

  test("the MCP hostname gets neither, even if it is listed", async () => {
    const server = await startWeb(home, { ...MCP_SETTINGS, BIRDCLAW_WEB_HOSTS: HOST });
    expect(await statusWith({ host: HOST }, server)).toBe(404);
    expect((await server.send("GET", "/birdclaw", { host: HOST })).status).toBe(404);
  });

  test("on the network any address passes, and still no unlisted name", async () => {
    const server = await startWeb(home, {}, { host: "0.0.0.0" });
    expect(await statusWith({ host: "192.0.2.7:3000" }, server)).toBe(200);
    expect(await statusWith({ host: "other.example" }, server)).toBe(403);
  });
});

test("Origin must be our own, port included, and so must the site that a browser names", async () => {
  expect(await statusWith({ origin: web.url, "sec-fetch-site": "same-origin" })).toBe(200);
  for (const origin of ["https://other.example", "http://127.0.0.1:1", "null", ""]) {
    expect(await statusWith({ origin })).toBe(403);
  }
  for (const site of ["cross-site", "same-site"]) {
    expect(await statusWith({ "sec-fetch-site": site })).toBe(403);
  }
  const preflight = await web.send("OPTIONS", "/api/birdclaw/sync", {
    origin: "https://other.example",
  });
  expect(preflight.headers).not.toHaveProperty("access-control-allow-origin");
});

test("the log holds no token, query or post", async () => {
  await web.send("GET", `/birdclaw?token=${WEB_TOKEN}`);
  expect((await web.get("tweets?q=hello")).json.tweets).toHaveLength(1);
  expect(web.logs.at(-1)).toContain('"route":"web"');
  expect(web.logs.join("\n")).not.toMatch(new RegExp(`hello|${WEB_TOKEN}`));
});

test.each([
  ["BIRDCLAW_WEB_TOKEN", "two words"],
  ["BIRDCLAW_WEB_TOKEN", "schlüssel"],
  ["BIRDCLAW_WEB_HOSTS", "https://desk.example"],
  ["BIRDCLAW_WEB_HOSTS", "*.example"],
])("%s=%s is refused by name", (name, value) => {
  expect(() => readWebSettings({ [name]: value })).toThrow(name);
});
