import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { root } from "../../scripts/bundle.js";
import { useAccount } from "./support.ts";

const { cloudflare, state, session, deploy } = await useAccount();
const PLACEHOLDER_SERVICE_ID = "00000000-0000-0000-0000-000000000000";

test("real wrangler deploys wrangler.toml, in the same shape as birdgate's own upload", async () => {
  state.lag = 0;
  await deploy();
  state.vpcServices.push({ ...state.vpcServices[0], service_id: PLACEHOLDER_SERVICE_ID });

  const wrangler = join(root, "node_modules/wrangler/bin/wrangler.js");
  await promisify(execFile)(process.execPath, [wrangler, "deploy", "--outdir", session.rootDir], {
    cwd: root,
    env: {
      ...cloudflare.env,
      CLOUDFLARE_ACCOUNT_ID: state.accountId,
      PATH: process.env.PATH,
      HOME: session.rootDir,
      WRANGLER_CACHE_DIR: session.rootDir,
      // Without these, wrangler reports to Cloudflare and asks npm for updates.
      WRANGLER_SEND_METRICS: "false",
      WRANGLER_SEND_ERROR_REPORTS: "false",
      WRANGLER_HIDE_BANNER: "true",
      CLOUDFLARE_CF_FETCH_ENABLED: "false",
    },
  });

  const [ours, wranglers] = state.workers;
  const shape = ({ metadata }) => ({
    date: metadata.compatibility_date,
    observability: metadata.observability,
    bindings: Object.fromEntries(
      metadata.bindings
        .filter(({ name }) => !name.startsWith("BIRDGATE_"))
        .map(({ name, text, service_id, ...rest }) => [name, rest]),
    ),
  });
  expect(wranglers.name).toBe("birdgate");
  expect(shape(wranglers)).toEqual(shape(ours));
  expect(wranglers.script).toContain("x-birdgate-assertion");
  expect(wranglers.subdomain).toEqual({ enabled: false, previews_enabled: false });
  expect(state.domains.map(({ service }) => service)).toEqual([ours.name]);
});
