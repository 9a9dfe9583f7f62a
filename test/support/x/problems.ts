/** What X answers when things go wrong, as `{status, body}`. With no status, it hangs up. */

const PROBLEMS = "https://api.twitter.com/2/problems";

/** Entries of the `errors` that can come with HTTP 200. */
export const ERRORS = {
  internal: {
    title: "Internal Error",
    detail: "Something went wrong.",
    type: `${PROBLEMS}/internal-error`,
  },
  postGone: {
    title: "Not Found Error",
    detail: "Could not find tweet with id: [5].",
    resource_type: "tweet",
    type: `${PROBLEMS}/resource-not-found`,
  },
  userHidden: {
    title: "Authorization Error",
    detail: "Not authorized to see this user.",
    resource_type: "user",
    type: `${PROBLEMS}/not-authorized-for-resource`,
  },
};

const problem = (status, body) => ({ status, body });

/** To a request for a page. */
export const PAGE_PROBLEMS = {
  rateLimit: problem(429, { title: "Too Many Requests", type: "about:blank", status: 429 }),
  rateLimitByCode: problem(429, { errors: [{ code: 88 }] }),
  rateLimitAsText: problem(429, "Too Many Requests"),
  usageCap: problem(429, { title: "UsageCapExceeded", type: `${PROBLEMS}/usage-capped` }),
  noCredit: problem(402, { account_id: 1, title: "CreditsDepleted", type: `${PROBLEMS}/credits` }),
  unauthorized: problem(401, { title: "Unauthorized", type: "about:blank", status: 401 }),
  unauthorizedByCode: problem(401, {
    errors: [{ code: 89, message: "Invalid or expired token." }],
  }),
  forbidden: problem(403, { title: "Forbidden", detail: "A scope is missing", status: 403 }),
  notEnrolled: problem(403, {
    title: "Client Forbidden",
    detail: "Use keys from an app that is attached to a project.",
    reason: "client-not-enrolled",
    type: `${PROBLEMS}/client-forbidden`,
  }),
  notFound: problem(404, ""),
  onlyErrors: problem(200, { errors: [ERRORS.userHidden] }),
  internalError: problem(200, { errors: [ERRORS.internal], meta: { result_count: 0 } }),
  bodyNotJson: problem(200, "<html>Sign in to the network</html>"),
  unavailable: problem(503, "<html>Over capacity</html>"),
  unavailableByCode: problem(503, { errors: [{ code: 130, message: "Over capacity" }] }),
  hangUp: {},
};

/** To a request for a fresh token. */
export const REFRESH_PROBLEMS = {
  refreshRefused: problem(400, { error: "invalid_request" }),
  refreshLimited: problem(429, { errors: [{ code: 88 }] }),
  refreshUnavailable: problem(503, "<html>Unauthorized staff only</html>"),
  refreshHangUp: {},
};

export function invalidRequest(message) {
  return problem(400, {
    errors: [{ message }],
    title: "Invalid Request",
    detail: "One or more parameters to your request was invalid.",
    type: "https://api.x.com/2/problems/invalid-request",
  });
}
