/** What xurl 1.3 prints, and how it exits. test/sync/real-xurl.test.ts holds it to the real one. */
import { STATUS_CODES } from "node:http";
import { parseArgs } from "node:util";
import { PAGE_PROBLEMS, REFRESH_PROBLEMS } from "./problems.ts";

const failed = (message) => ({ code: 1, stderr: `\u001b[31mError: ${message}\u001b[0m\n` });
const caused = (message, cause) => `${message} (cause: ${cause})`;
const httpFailed = (cause) => failed(caused(`HTTP Error: ${cause}`, cause));

function refreshFailed(cause) {
  const name = "Auth Error: RefreshTokenError";
  return failed(caused(name, caused(name, cause)));
}

function afterRequest({ status, body }) {
  if (!status) return httpFailed('Get "https://api.x.com/2/users": EOF');
  const isText = typeof body === "string";
  if (isText && body && status >= 400) {
    return httpFailed(`HTTP error: ${status} ${STATUS_CODES[status]}`);
  }
  const stdout = `${JSON.stringify(isText ? {} : body, null, 2)}\n`;
  return status < 400 ? { code: 0, stdout } : { ...failed("request failed"), stdout };
}

function afterRefresh({ status, body }) {
  if (!status) return refreshFailed('Post "https://api.x.com/2/oauth2/token": EOF');
  const response = typeof body === "string" ? body : JSON.stringify(body);
  return refreshFailed(
    `oauth2: cannot fetch token: ${status} ${STATUS_CODES[status]}\nResponse: ${response}`,
  );
}

const outcomes = (problems, outcomeOf) =>
  Object.fromEntries(Object.entries(problems).map(([name, each]) => [name, outcomeOf(each)]));

export const XURL_FAULTS = {
  ...outcomes(PAGE_PROBLEMS, afterRequest),
  ...outcomes(REFRESH_PROBLEMS, afterRefresh),
  // Later versions of Go's OAuth library give the error's name in place of the status.
  refreshRefusedByName: refreshFailed('oauth2: "invalid_request" "The token was invalid."'),
  refreshUnavailableByName: refreshFailed('oauth2: "temporarily_unavailable"'),
  usernameNotFound: refreshFailed(caused("Auth Error: UsernameNotFound", "username not found")),
  outputNotJson: { code: 0, stdout: "<html>Sign in to the network</html>" },
  noCredentials: failed("Auth Error: NoAuthMethod"),
  unknownUser: failed("Auth Error: TokenNotFound"),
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
  return fault || afterRequest(x.api.answer(url));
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
