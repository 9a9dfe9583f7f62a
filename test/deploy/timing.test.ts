/** Cloudflare's API is eventually consistent, and Access throttles with a 403. */
import { expect, test } from "vitest";
import { connectCloudflare } from "../../infra/cloudflare/api.ts";
import { addClient } from "../../infra/deploy/clients.ts";
import { destroy } from "../../infra/deploy/destroy.ts";
import { deployTo } from "../support/cloudflare/deployed.ts";
import { failure } from "../support/cloudflare/protocol.ts";
import { holdings, TOPOLOGIES, useAccount } from "./support.ts";

const { cloudflare, state, session, saved, deploy, admits } = await useAccount();
const throttled = () => failure(403, 10000, "Authentication error");

/** Answers the matching calls in the API's place, from the `skip`th on and `count` times. */
function refuse(pattern, response, { count = Number.POSITIVE_INFINITY, skip = 0 } = {}) {
  let seen = 0;
  cloudflare.intercept = (call, proceed) =>
    pattern.test(call) && ++seen > skip && seen <= skip + count ? response() : proceed();
}

/** A deploy that must fail, with the seconds that it would have waited and what it said. */
async function failedDeploy(request) {
  const seen = { seconds: 0, notes: [] };
  const api = connectCloudflare(cloudflare.env, {
    onWait: (note) => seen.notes.push(note),
    async wait(ms) {
      seen.seconds += ms / 1000;
    },
  });
  const error = await deployTo({ api }, session.rootDir, request).catch((thrown) => thrown);
  return { ...seen, code: error.code, message: error.message };
}

test.each(TOPOLOGIES)("with %s, lag after every create is waited out", async (_, request) => {
  state.lag = 0;
  await deploy(request);
  await addClient(session, "laptop");
  const withoutLag = holdings(state);
  await destroy(session, undefined, () => {});

  state.lag = 8;
  await deploy(request);
  await addClient(session, "laptop");
  expect(holdings(state)).toEqual(withoutLag);
  expect(saved().clients.map(admits)).toEqual([true, true]);
  expect(cloudflare.exposures).toEqual([]);
  expect((await deploy(request)).plan.changes).toEqual([]);
});

test("the wait ends within a minute, and says that another run may finish", async () => {
  state.lag = 1000;
  const { seconds, message } = await failedDeploy();
  expect(seconds).toBeGreaterThan(45);
  expect(seconds).toBeLessThanOrEqual(60);
  expect(message).toMatch(/made a moment ago.*again/);
});

test("a refusal that names nothing new is not waited on", async () => {
  state.lag = 0;
  refuse(/^POST access\/service_tokens/, () => failure(400, 12130, "Too many tokens"));
  expect(await failedDeploy()).toMatchObject({ seconds: 0, code: "cloudflare_refused" });
});

test.each([
  [/^POST .*\/subdomain$/, () => failure(500, 10013, "Unknown error")],
  [/^GET access\/apps/, () => failure(400, 12130, "policy 7c1e not found")],
  [/^GET access\/organizations/, throttled],
  [/^POST access\/policies/, throttled],
  [/^POST access\/service_tokens/, throttled],
])("%s failing eight times does not end a deploy", async (pattern, response) => {
  refuse(pattern, response, { count: 8 });
  await deploy();
  expect(state.workers[0].subdomain).toEqual({ enabled: false, previews_enabled: false });
  expect(state.serviceTokens).toHaveLength(1);
});

test("a lasting 403 is called throttling once the token has used that permission", async () => {
  refuse(/^POST access\/(policies|apps)/, throttled, { skip: 1 });
  const { code, message } = await failedDeploy();
  expect(code).toBe("cloudflare_rate_limited");
  expect(message).not.toContain("needs the permission");
});

test("any other 403 from Access names both causes, from the first wait on", async () => {
  state.lag = 0;
  refuse(/^POST access\/policies/, throttled);
  const { code, message, notes } = await failedDeploy();
  expect(code).toBe("cloudflare_permission");
  for (const text of [notes[0], message]) {
    expect(text).toContain('"Access: Apps and Policies Edit"');
    expect(text).toContain("throttl");
  }
});

test("an account that has never opened Workers is told so before the first write", async () => {
  state.workersSubdomain = null;
  await expect(deploy()).rejects.toMatchObject({ code: "workers_subdomain_missing" });
  expect([cloudflare.writes(), saved()]).toEqual([[], undefined]);
});

test("code 10063 on the upload is not taken for a missing permission", async () => {
  refuse(/^PUT workers\/scripts/, () => failure(403, 10063, "You need a workers.dev subdomain"));
  await expect(deploy()).rejects.toMatchObject({ code: "workers_subdomain_missing" });
});
