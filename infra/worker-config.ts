/** The Worker as Cloudflare's API takes it, made from wrangler.toml and the built bundle. */
import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { z } from "zod";
import { BirdgateError } from "../contract/errors.ts";
import { VPC_BINDING, type WorkerVars } from "../contract/worker-bindings.ts";

const MAIN_MODULE = "worker.js";

const wranglerToml = z.object({
  name: z.string(),
  compatibility_date: z.string(),
  compatibility_flags: z.array(z.string()).default([]),
  observability: z.object({ enabled: z.boolean() }),
  vars: z.record(z.string(), z.string()),
  ratelimits: z.array(
    z.object({
      name: z.string(),
      namespace_id: z.string(),
      simple: z.object({ limit: z.number(), period: z.literal([10, 60]) }),
    }),
  ),
});

export type WorkerConfig = z.infer<typeof wranglerToml> & { script: string };

export type WorkerBinding =
  | { type: "plain_text" | "secret_text"; name: string; text: string }
  | { type: "vpc_service"; name: string; service_id: string }
  | ({ type: "ratelimit" } & WorkerConfig["ratelimits"][number]);

/** The two parts of an upload. The script's part is named `metadata.main_module`. */
export interface WorkerUpload {
  script: string;
  metadata: {
    main_module: string;
    compatibility_date: string;
    compatibility_flags?: string[];
    observability?: { enabled: boolean };
    bindings: WorkerBinding[];
  };
}

export type WorkerUpstream =
  | { kind: "vpc"; serviceId: string }
  | { kind: "hostname"; hostname: string; clientId: string; clientSecret: string };

/** What differs from one deployment to the next. */
export interface WorkerSettings {
  hostname: string;
  teamDomain: string;
  audience: string;
  clientIds: string[];
  emails: string[];
  upstream: WorkerUpstream;
}

export function readWorkerConfig(): WorkerConfig {
  const config = wranglerToml.safeParse(parse(readPackageFile("wrangler.toml")));
  if (!config.success) {
    throw new BirdgateError(
      "invalid_wrangler_toml",
      `wrangler.toml cannot be used:\n${z.prettifyError(config.error)}`,
    );
  }
  return { ...config.data, script: readPackageFile(`dist/${MAIN_MODULE}`) };
}

export function workerUpload(settings: WorkerSettings, config = readWorkerConfig()): WorkerUpload {
  const vars = {
    MCP_HOSTNAME: settings.hostname,
    ACCESS_TEAM_DOMAIN: settings.teamDomain,
    ACCESS_AUD: settings.audience,
    // Sorted, so that the same deployment always compares equal.
    ALLOWED_CLIENT_IDS: settings.clientIds.toSorted().join(","),
    ALLOWED_EMAILS: settings.emails.toSorted().join(","),
  } satisfies WorkerVars;
  return {
    script: config.script,
    metadata: {
      main_module: MAIN_MODULE,
      compatibility_date: config.compatibility_date,
      compatibility_flags: config.compatibility_flags,
      observability: config.observability,
      bindings: [
        ...textBindings("plain_text", { ...config.vars, ...vars }),
        ...config.ratelimits.map((limit) => ({ type: "ratelimit" as const, ...limit })),
        ...upstreamBindings(settings.upstream),
      ],
    },
  };
}

function upstreamBindings(upstream: WorkerUpstream): WorkerBinding[] {
  if (upstream.kind === "vpc") {
    return [{ type: "vpc_service", name: VPC_BINDING, service_id: upstream.serviceId }];
  }
  return [
    ...textBindings("plain_text", {
      ORIGIN_HOSTNAME: upstream.hostname,
      ORIGIN_CLIENT_ID: upstream.clientId,
    }),
    ...textBindings("secret_text", { ORIGIN_CLIENT_SECRET: upstream.clientSecret }),
  ];
}

function textBindings(
  type: "plain_text" | "secret_text",
  vars: Partial<WorkerVars>,
): WorkerBinding[] {
  return Object.entries(vars).map(([name, text]) => ({ type, name, text }));
}

function readPackageFile(path: string): string {
  try {
    return readFileSync(new URL(import.meta.resolve(`#package/${path}`)), "utf8");
  } catch (cause) {
    throw new BirdgateError(
      "incomplete_install",
      `${path} cannot be read. Reinstall birdgate or, in a checkout, run \`npm run build\`.`,
      { cause },
    );
  }
}
