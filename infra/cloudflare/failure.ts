import { z } from "zod";
import { BirdgateError } from "../../contract/errors.ts";
import { permissionFor } from "./permissions.ts";

const AUTHENTICATION_ERROR = 10_000;
const INVALID_TOKEN_CODES = [1000, 6003, 6111];
const TOKENS_PAGE = "https://dash.cloudflare.com/profile/api-tokens";

const errorsSchema = z.object({
  errors: z.array(z.object({ code: z.number().optional(), message: z.string() })),
});

export interface Call {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** Below the API's base URL, with its query. */
  path: string;
  body?: object;
}

/** Explains an answer that was not a success. */
export function refused(call: Call, status: number, answer: unknown): BirdgateError {
  const errors = errorsSchema.safeParse(answer).data?.errors ?? [];
  const detail = errors.map(({ code, message }) => (code ? `${message} [${code}]` : message));
  const said = detail.join("; ") || `HTTP ${status}`;
  const hasCode = (...codes: number[]) => errors.some(({ code }) => code && codes.includes(code));

  if (hasCode(...INVALID_TOKEN_CODES) || /invalid (api|access) token/i.test(said)) {
    return new BirdgateError(
      "cloudflare_token_invalid",
      `Cloudflare does not accept CLOUDFLARE_API_TOKEN: ${said}. It is mistyped, expired or ` +
        `revoked. Create an API token (not the Global API Key) at ${TOKENS_PAGE}.`,
    );
  }
  if (/access\.api\.error\.not_enabled/.test(said)) return zeroTrustMissing();
  if (status === 401 || status === 403 || hasCode(AUTHENTICATION_ERROR)) {
    return new BirdgateError(
      "cloudflare_permission",
      `Cloudflare refused ${describe(call)}: ${said}. The API token needs the permission ` +
        `${permissionFor(call.method, pathname(call))}. Add it at ${TOKENS_PAGE}, where Write is ` +
        "called Edit, and run the command again.",
    );
  }
  if (status === 429) {
    return new BirdgateError(
      "cloudflare_rate_limited",
      "Cloudflare is limiting this account's API calls. Run the command again in five minutes.",
    );
  }
  if (status >= 500) return unanswered(call, said);
  return new BirdgateError(
    status === 404 ? "cloudflare_not_found" : "cloudflare_refused",
    `Cloudflare refused ${describe(call)}: ${said}.`,
  );
}

/** A call that may or may not have taken effect. */
export function unanswered(call: Call, reason: string, cause?: unknown): BirdgateError {
  return new BirdgateError(
    "cloudflare_unanswered",
    `Cloudflare gave no usable answer to ${describe(call)}: ${reason}. It is safe to run the ` +
      "command again, since it looks at what exists before it changes anything.",
    { cause },
  );
}

export function zeroTrustMissing(): BirdgateError {
  return new BirdgateError(
    "zero_trust_missing",
    "Zero Trust is not set up on this Cloudflare account. Open https://one.dash.cloudflare.com, " +
      "choose a team name and the Free plan, and run the command again.",
  );
}

function describe(call: Call): string {
  return `${call.method} ${pathname(call).replace(/^\/(accounts|zones)\/[^/]+\//, "")}`;
}

function pathname({ path }: Call): string {
  return path.replace(/\?.*/, "");
}
