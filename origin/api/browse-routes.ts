/** What the page needs beyond the five routes. Only the origin has these. */
import type { Overview } from "../../contract/api/browse.ts";
import {
  choose,
  clampLimit,
  flag,
  INVALID_PARAMETER,
  optionalText,
} from "../../contract/api/params.ts";
import { type ApiRoute, dataRoute } from "../../contract/api/routes.ts";
import { BirdgateError } from "../../contract/errors.ts";
import { fieldsOf } from "../../contract/json.ts";
import { DIGEST_PERIODS, INBOX_KINDS } from "../../contract/triage.ts";
import { RESOURCES, SORTS } from "../../contract/tweets.ts";
import type { View } from "../store/views.ts";
import type { OriginBackend } from "./backend.ts";

const MAX_THREAD_POSTS = 200;

export const BROWSE_ROUTES: readonly ApiRoute<OriginBackend>[] = [
  dataRoute(
    "GET",
    "overview",
    async (backend): Promise<Overview> => ({
      account: await backend.query("account", null),
      hasModel: backend.hasModel,
    }),
  ),

  dataRoute("GET", "posts", (backend, { query }) =>
    backend.query("posts", {
      query: optionalText(query, "q"),
      resource: choose("resource", RESOURCES, query.get("resource"), "home"),
      liked: flag(query, "liked"),
      bookmarked: flag(query, "bookmarked"),
      since: optionalText(query, "since"),
      until: optionalText(query, "until"),
      untilId: optionalText(query, "untilId"),
      sort: choose("sort", SORTS, query.get("sort"), "recent"),
      limit: clampLimit(query.get("limit")),
    }),
  ),

  dataRoute("GET", "thread", (backend, { query }) => {
    const id = optionalText(query, "id");
    if (!id) throw new BirdgateError(INVALID_PARAMETER, "id must be a post's id or address.");
    return backend.query("thread", { id, limit: MAX_THREAD_POSTS });
  }),

  dataRoute("GET", "activity", async (backend, { query }) => ({
    months: await backend.query("activity", viewIn(query)),
  })),

  dataRoute("GET", "triage", (backend, { query }) =>
    backend.query("inbox", {
      kind: choose("kind", INBOX_KINDS, query.get("kind"), "mixed"),
      limit: clampLimit(query.get("limit")),
    }),
  ),

  dataRoute("POST", "report", (backend, { body }) => {
    const { period, useModel } = fieldsOf(body);
    return backend.report(choose("period", DIGEST_PERIODS, period, "today"), useModel === true);
  }),
];

function viewIn(query: URLSearchParams): View {
  const resource = choose("resource", RESOURCES, query.get("resource"), "home");
  if (flag(query, "liked")) return "likes";
  return flag(query, "bookmarked") ? "bookmarks" : resource;
}
