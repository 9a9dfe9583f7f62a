/** xurl hides the HTTP status, so a failure is told from the body's title and type, or stderr. */
import { BirdgateError } from "../../contract/errors.ts";
import { type Fields, fieldsOf, parseJson } from "../../contract/json.ts";
import { objectsOf, textOf } from "../archive/fields.ts";
import { brief, type Outcome } from "./program.ts";

/** The first match wins: a usage cap comes with the rate limit's status. */
const PROBLEMS = [
  {
    pattern: /UsageCapExceeded|\/usage-capped/,
    code: "usage_cap",
    message:
      "Your X app has reached its usage cap. Raise it in X's developer console, or wait for the next billing period.",
  },
  {
    pattern: /CreditsDepleted|\/problems\/credits|\b402$/,
    code: "no_credit",
    message: "Your X developer account is out of credit. Add some in X's developer console.",
  },
  {
    pattern: /Too Many Requests|\/rate-limit|\b429$/,
    code: "rate_limited",
    message: "X's rate limit was reached. Try again in 15 minutes.",
  },
  {
    pattern: /^Unauthorized|\b401$|Auth Error/,
    code: "signed_out",
    message: "xurl's sign-in is missing or has expired. Run `xurl auth oauth2`.",
  },
];

/** Why xurl exited with a failure. */
export function failureOf({ stdout, stderr }: Outcome): BirdgateError {
  const { signature, detail } = problemIn(fieldsOf(parseJson(stdout)));
  const known = knownProblem(signature) ?? (stdout.trim() === "" && knownProblem(stderr));
  if (known) return known;
  if (/Forbidden|\b403$/i.test(signature)) {
    return new BirdgateError(
      "forbidden",
      `X does not let this app read that (${brief(detail)}). Check the app's permissions in X's developer console, then run \`xurl auth oauth2\` again.`,
    );
  }
  if (/Invalid Request|\/invalid-request|\b400$/.test(signature)) {
    return new BirdgateError("request_refused", `X refused the request: ${brief(detail)}`);
  }
  const status = /HTTP error: (\d{3})/.exec(stderr)?.[1] ?? /\b5\d\d$/.exec(signature)?.[0];
  if (status) {
    return new BirdgateError("x_unavailable", `X answered with HTTP ${status}. Try again later.`);
  }
  if (stdout.trim() === "{}") {
    return new BirdgateError("x_unavailable", "X refused the request without saying why.");
  }
  // On a bad flag the reason is on stdout. A network error quotes the URL, which is only noise.
  const reason = detail ?? (stdout.trim() || stderr).replace(/"https?:\S+"/, "from X");
  return new BirdgateError("transport_failed", `xurl failed: ${brief(reason)}`);
}

/** Why an answer with HTTP 200 holds nothing to store. */
export function emptyAnswer(body: Fields): BirdgateError {
  const { signature, detail } = problemIn(body);
  if (detail === undefined) {
    // xurl prints `{}` in place of a body that is not JSON.
    return new BirdgateError(
      "bad_output",
      "xurl printed something other than the JSON of X's API. Check for a proxy or sign-in page in the way, with `xurl /2/users/me`.",
    );
  }
  return (
    knownProblem(signature) ??
    new BirdgateError("only_errors", `X answered with errors and no data: ${brief(detail)}`)
  );
}

function knownProblem(signature: string): BirdgateError | undefined {
  const problem = PROBLEMS.find(({ pattern }) => pattern.test(signature));
  return problem && new BirdgateError(problem.code, problem.message);
}

function problemIn(body: Fields): { signature: string; detail: string | undefined } {
  const [first = {}] = objectsOf(body.errors);
  const problem = { ...first, ...body };
  return {
    signature: [problem.title, problem.type, problem.status].join(" "),
    detail: textOf(problem.message) ?? textOf(problem.detail) ?? textOf(problem.title),
  };
}
