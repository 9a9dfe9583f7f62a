import { type Fields, fieldsOf, parseJson } from "../../contract/json.ts";
import type { SyncCollection } from "../../contract/triage.ts";
import { listOf, textOf } from "../archive/fields.ts";
import type { Client, Feed, Page, PageRequest } from "./client.ts";
import { type Program, runProgram } from "./program.ts";
import { emptyAnswer, failureOf } from "./xurl-failures.ts";
import type { Login } from "./xurl-logins.ts";
import { readMessages, readPosts, readUser } from "./xurl-records.ts";

/** xurl gives a request 30 s, and may have to refresh its token first. */
const REQUEST_TIMEOUT_MS = 70_000;

const USER_FIELDS = { "user.fields": "description,public_metrics" };

const POST_FIELDS = {
  "tweet.fields":
    "created_at,author_id,in_reply_to_user_id,referenced_tweets,entities,attachments,public_metrics,note_tweet,edit_history_tweet_ids,article",
  expansions:
    "author_id,referenced_tweets.id,referenced_tweets.id.author_id,attachments.media_keys",
  "media.fields": "type,url,preview_image_url,alt_text,variants",
};

const MESSAGE_FIELDS = {
  event_types: "MessageCreate",
  "dm_event.fields":
    "id,text,created_at,sender_id,dm_conversation_id,participant_ids,entities,attachments,event_type",
  expansions: "sender_id,participant_ids",
};

type Endpoint = Omit<Feed, "read"> & { path: string };

/** Those with a `growth` take no `since_id`. */
const ENDPOINTS: Record<SyncCollection, Endpoint> = {
  timeline: { path: "/2/users/:id/timelines/reverse_chronological", minSize: 1, maxSize: 100 },
  mentions: { path: "/2/users/:id/mentions", minSize: 5, maxSize: 100 },
  authored: { path: "/2/users/:id/tweets", minSize: 5, maxSize: 100 },
  likes: { path: "/2/users/:id/liked_tweets", minSize: 5, maxSize: 100, growth: 0.25 },
  // At 100 a page, X can end the list early by leaving out the token.
  bookmarks: { path: "/2/users/:id/bookmarks", minSize: 3, maxSize: 90, growth: 0.25 },
  // These pages double, since X allows only 15 requests in 15 minutes.
  dms: { path: "/2/dm_events", minSize: 1, maxSize: 100, growth: 1 },
};

export function createXurlClient(xurl: Program, login: Login): Client {
  // Naming the method and user keeps xurl from falling back to another identity. It sends GET
  // unless given a body, and `-v` would print the token.
  const identity = ["--app", login.app, "--auth", "oauth2"];
  if (login.username) identity.push("--username", login.username);

  async function get(path: string, query: Record<string, string | undefined>): Promise<Fields> {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) if (value) search.set(name, value);
    const outcome = await runProgram(xurl, [...identity, `${path}?${search}`], REQUEST_TIMEOUT_MS);
    if (!outcome.succeeded) throw failureOf(outcome);
    return fieldsOf(parseJson(outcome.stdout));
  }

  return {
    program: "xurl",

    async whoami() {
      // `xurl whoami` looks up the name that it is given, and so proves nothing.
      const body = await get("/2/users/me", USER_FIELDS);
      const user = readUser(fieldsOf(body.data), Date.now());
      if (!user) throw emptyAnswer(body);
      return user;
    },

    feed(collection, user) {
      const { path, ...sizes } = ENDPOINTS[collection];
      return {
        ...sizes,
        async read(request) {
          const bounds = { since_id: request.sinceId, until_id: request.untilId };
          const body = await get(path.replace(":id", user.userId), {
            max_results: String(request.size),
            ...(sizes.growth ? {} : bounds),
            pagination_token: request.token,
            ...(collection === "dms" ? MESSAGE_FIELDS : POST_FIELDS),
            ...USER_FIELDS,
          });
          return toPage(collection, request, body);
        },
      };
    },
  };
}

function toPage(collection: SyncCollection, { token }: PageRequest, body: Fields): Page {
  const nextToken = textOf(fieldsOf(body.meta).next_token);
  // Within a list, a page can hold nothing but notices of withheld posts.
  const isRefusal = listOf(body.errors).length > 0 && (nextToken ?? token) === undefined;
  const isList = Array.isArray(body.data) || body.meta !== undefined;
  if (listOf(body.data).length === 0 && (!isList || isRefusal)) throw emptyAnswer(body);

  const now = Date.now();
  const contents =
    collection === "dms" ? readMessages(body, now) : readPosts(body, collection, now);
  return { ...contents, fromTop: token === undefined, nextToken };
}
