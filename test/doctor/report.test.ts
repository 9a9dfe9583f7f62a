import { expect, test } from "vitest";
import { buildBugReport } from "../../infra/doctor/bug-report.ts";
import { markerFor } from "../../infra/resources/names.ts";
import { HOSTNAME } from "../support/cloudflare/deployed.ts";
import { savedClient } from "../support/saved-deployment.ts";
import { OWNER } from "../support/store.ts";
import { POST_TEXT, page, useWorld } from "./world.ts";

const world = useWorld({ oauthEmails: ["ada.quill@example.org"] });
const report = (options) => world.doctor({ run: buildBugReport, ...options });

test("it lists what was asked and what came back", async () => {
  const { setup, checks, apiCalls } = await report();
  expect(setup).toMatchObject({ upstream: "vpc", oauth: true, node: process.version });
  expect(checks.find(({ check }) => check === "token-alone")).toMatchObject({
    status: "pass",
    probes: [
      {
        request: "POST https://[hostname]/mcp",
        sent: ["service token"],
        status: 401,
        from: "origin",
        headers: { "x-birdgate-origin-refusal": "bearer" },
      },
    ],
  });
  expect(apiCalls).toContainEqual({
    request: "GET /accounts/[hidden]/workers/scripts/[hidden]/settings",
    status: 200,
    errorCodes: [],
  });
});

test("it holds no secret, post or name, whether ours or found on Cloudflare", async () => {
  const { state, deployment } = world;
  const uri = `${HOSTNAME}/payroll`;
  const name = 'Quill "family" álbum';
  state.apps.push({ id: "x", name, domain: uri, destinations: [{ uri }], policies: [] });
  state.routes.push({ id: "r", pattern: `${HOSTNAME}/diary*`, script: "wren-logger" });
  state.botManagement.ai_user = "block";
  const suspended = state.serviceTokens[0];
  state.serviceTokens.push({
    ...suspended,
    id: "t",
    name: `${markerFor(HOSTNAME)} client kestrel`,
  });
  const rootDir = world.homeWith({ clients: [...deployment.clients, savedClient("heron-mac")] });
  const readArchive = () =>
    Promise.reject(
      new Error(`No database at ${rootDir}/a.sqlite, says /home/quill/a.js on Osprey`),
    );
  const intercept = ({ headers }) =>
    !headers.has("cf-access-client-id") &&
    page(302, "198.51.100.7 is blocked", {
      location: `https://${state.teamDomain}/cdn-cgi/access/login/${HOSTNAME}?meta=a-signed-value`,
      "content-type": "text/html; owner=plover",
      "set-cookie": "CF_Session=a-cookie",
    });

  const text = JSON.stringify([await report(), await report({ rootDir, readArchive, intercept })]);
  for (const code of ["conflict", "update Worker", "ai_user"]) {
    expect(text).toContain(`"code":"${code}"`);
  }
  const { bearer, clients, tunnel, audience, cloudflare } = deployment;
  for (const hidden of [
    ...[bearer, clients[0].clientSecret, clients[0].clientId, tunnel.token, tunnel.id, audience],
    ...[...Object.values(cloudflare), world.cloudflare.env.CLOUDFLARE_API_TOKEN, rootDir],
    ...[OWNER.handle, deployment.account.id, POST_TEXT, "example", "quill", "family", "álbum"],
    ...["payroll", "diary", "wren", "kestrel", "heron", "198.51", "a-signed-value", "a-cookie"],
    ...["osprey", "plover"],
  ]) {
    expect(text.toLowerCase()).not.toContain(hidden.toLowerCase());
  }
});

test("a state file that cannot be read is reported without its path", async () => {
  const rootDir = world.homeWith({ port: "none" });
  const { ok, checks } = await report({ rootDir });
  expect([ok, checks.length]).toEqual([false, 1]);
  expect(checks[0].code).toBe("state_damaged");
  expect(JSON.stringify(checks)).not.toContain(rootDir);
});
