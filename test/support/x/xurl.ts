/** What xurl 1.3 prints, and how it exits. */
import { parseArgs } from "node:util";

const PROBLEMS = "https://api.twitter.com/2/problems";

const red = (message) => `\u001b[31mError: ${message}\u001b[0m\n`;
const printed = (body) => ({ code: 0, stdout: `${JSON.stringify(body, null, 2)}\n` });
const refused = (body) => ({ ...printed(body), code: 1, stderr: red("request failed") });
const failed = (message) => ({ code: 1, stderr: red(message) });

export const XURL_FAULTS = {
  rateLimit: refused({ title: "Too Many Requests", type: "about:blank", status: 429 }),
  usageCap: refused({ title: "UsageCapExceeded", type: `${PROBLEMS}/usage-capped` }),
  noCredit: refused({ account_id: 1, title: "CreditsDepleted", type: `${PROBLEMS}/credits` }),
  unauthorized: refused({ title: "Unauthorized", type: "about:blank", status: 401 }),
  forbidden: refused({ title: "Forbidden", detail: "A scope is missing", status: 403 }),
  notFound: refused({}),
  onlyErrors: printed({
    errors: [
      {
        title: "Authorization Error",
        detail: "Not authorized to see this user.",
        type: `${PROBLEMS}/not-authorized-for-resource`,
      },
    ],
  }),
  bodyNotJson: printed({}),
  outputNotJson: { code: 0, stdout: "<html>Sign in to the network</html>" },
  unavailable: failed("HTTP Error: HTTP error: 503 Service Unavailable"),
  noCredentials: failed("Auth Error: NoAuthMethod"),
  unknownUser: failed("Auth Error: TokenNotFound"),
  refreshRefused: failed("Auth Error: RefreshTokenError"),
  badFlag: { code: 1, stdout: "unknown flag: --app\n", stderr: "Usage:\n  xurl [flags] URL\n" },
};

/** Any other flag throws, so a test fails on one that could write or print the token. */
const FLAGS = { app: { type: "string" }, auth: { type: "string" }, username: { type: "string" } };

export function answerAsXurl(x, args) {
  if (args.join(" ") === "auth status") return { code: 0, stdout: authStatus(x.logins) };

  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (x.logins.length === 0) throw new Error("xurl would have opened a browser to sign in.");
  if (values.auth !== "oauth2") return XURL_FAULTS.noCredentials;
  if (!x.logins.includes(values.username)) return XURL_FAULTS.unknownUser;

  const url = new URL(positionals[0], "http://x.invalid");
  const isList = url.pathname !== "/2/users/me";
  if (isList) x.requests.push(url);
  const fault = isList && x.faults.shift();
  if (fault) return fault;
  const { status, body } = x.api.answer(url);
  return status === 200 ? printed(body) : refused(body);
}

function authStatus(logins) {
  if (logins.length === 0) return "No apps registered. Use 'xurl auth apps add' to register one.\n";
  return [
    "  spare  [(no credentials)]",
    "      oauth2: (none)",
    "",
    "▸ my-app  [client_id: abcdefgh…]",
    "      redirect_uri: http://localhost:8080/callback  [built-in default]",
    ...logins.map((name, index) => `    ${index === 0 ? "▸" : " "} oauth2: ${name}`).reverse(),
    "      oauth1: –",
    "",
  ].join("\n");
}
