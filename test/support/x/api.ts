/** X's API v2, as far as sync reads it. As on X, a field is sent only when it is asked for. */
import { invalidRequest, PAGE_PROBLEMS } from "./problems.ts";

const ENDPOINTS = {
  "timelines/reverse_chronological": { collection: "timeline", minSize: 1, takesIds: true },
  mentions: { collection: "mentions", minSize: 5, takesIds: true },
  tweets: { collection: "authored", minSize: 5, takesIds: true },
  liked_tweets: { collection: "likes", minSize: 5 },
  bookmarks: { collection: "bookmarks", minSize: 1 },
  "/2/dm_events": { collection: "dms", minSize: 1 },
};

const POST_SPELLING = {
  tweets: "posts",
  note_tweet: "note_post",
  referenced_tweets: "referenced_posts",
  edit_history_tweet_ids: "edit_history_post_ids",
  retweet_count: "repost_count",
};

/** The schema of 2026 lists these only as expansions, which bring the field with them. */
const LINKS =
  /\b(author_id|in_reply_to_user_id|referenced_\w+|edit_history_\w+|sender_id|participant_ids)\b/;

export function createApi(world) {
  const tokens = new Map();
  let issued = 0;

  function list({ collection, minSize, takesIds }, query) {
    const size = Number(query.max_results);
    if (!(size >= minSize && size <= 100)) return invalid("max_results");
    if (!takesIds && (query.since_id || query.until_id)) return invalid("since_id");
    const scope = [collection, query.since_id, query.until_id].join();
    const from = query.pagination_token ? tokens.get(query.pagination_token) : { scope };
    if (from?.scope !== scope) return invalid("pagination_token");

    const left = world
      .entries(collection)
      .filter(({ position }) => position < (from.position ?? Number.POSITIVE_INFINITY))
      .filter(({ item }) => !query.since_id || BigInt(item.id) > BigInt(query.since_id))
      .filter(({ item }) => !query.until_id || BigInt(item.id) < BigInt(query.until_id));
    const page = api.emptyPages-- > 0 ? [] : left.slice(0, size);
    const items = page.map(({ item }) => item);
    world.billed.push(...items.map(({ id }) => `${collection}:${id}`));

    const meta = { result_count: items.length };
    const losesToken = collection === "bookmarks" && size === 100;
    if (left.length > page.length && !losesToken) {
      issued += 1;
      meta.next_token = `token${issued}`;
      tokens.set(meta.next_token, { scope, position: page.at(-1)?.position ?? from.position });
    }
    if (items.length === 0) return { status: 200, body: { meta } };
    const fields = `${query["dm_event.fields"] ?? query["tweet.fields"]},${query.expansions}`;
    const data = items.map((item) => pick(item, fields));
    return { status: 200, body: { data, includes: includesOf(world, items, query), meta } };
  }

  const api = {
    spelling: "tweet",
    /** The names that a request must use: `tweet`, `post`, or `schema`, which is stricter. */
    accepts: "tweet",
    /** How many requests for a page the rate limit still allows. */
    requestsLeft: Number.POSITIVE_INFINITY,
    /** Functions that change the next pages' bodies. An empty place leaves one whole. */
    damage: [],
    /** How many of the next pages are empty, though they carry a token. */
    emptyPages: 0,
    expireTokens: () => tokens.clear(),

    answer(url) {
      if (url.pathname === "/2/users/me") return { status: 200, body: { data: toUser(world.me) } };
      const endpoint = ENDPOINTS[url.pathname.replace(`/2/users/${world.me.id}/`, "")];
      if (!endpoint) return { status: 404, body: {} };
      if (api.requestsLeft-- <= 0) return PAGE_PROBLEMS.rateLimitByCode;
      const query = Object.fromEntries(url.searchParams);
      const refused = refusedParameter(query, api.accepts);
      if (refused) return invalid(refused);
      const { status, body } = list(endpoint, inTweetNames(query));
      if (status !== 200) return { status, body };
      const sent = api.damage.shift()?.(body) ?? body;
      return { status, body: api.spelling === "post" ? respelled(sent) : sent };
    },
  };
  return api;
}

function refusedParameter(query, accepts) {
  const isRefused = ([name, value]) => {
    if ((accepts === "tweet" ? /post/ : /tweet/).test(name + value)) return true;
    if (accepts !== "schema") return false;
    return name === "expansions" ? value.includes(".id") : LINKS.test(value);
  };
  return Object.entries(query).find(isRefused)?.[0];
}

function inTweetNames(query) {
  const renamed = JSON.stringify(query).replaceAll("post", "tweet");
  return JSON.parse(renamed);
}

function includesOf(world, items, query) {
  const expands = (name) => query.expansions?.split(",").includes(name);
  const expandsPosts = expands("referenced_tweets.id") || expands("referenced_tweets");
  const referenced = items
    .flatMap((item) => (expandsPosts && item.referenced_tweets) || [])
    .flatMap(({ id }) => world.posts.get(id) ?? []);
  const people = [
    ...items.map((item) => (expands("sender_id") ? item.sender_id : undefined)),
    ...items.map((item) => (expands("author_id") ? item.author_id : undefined)),
    ...(expands("referenced_tweets.id.author_id") ? referenced.map((post) => post.author_id) : []),
  ];
  const mediaKeys = items.flatMap((item) => item.attachments?.media_keys ?? []);
  return {
    users: world.users.filter(({ id }) => people.includes(id)).map(toUser),
    tweets: referenced.map((post) => pick(post, `${query["tweet.fields"]},${query.expansions}`)),
    media: world.media
      .filter(({ media_key }) => expands("attachments.media_keys") && mediaKeys.includes(media_key))
      .map((media) => pick(media, `media_key,${query["media.fields"]}`)),
  };
}

function toUser({ id, username, name, followers }) {
  return { id, username, name, public_metrics: { followers_count: followers } };
}

function pick(item, fields = "") {
  const wanted = ["id", "text", ...fields.split(",")];
  return Object.fromEntries(Object.entries(item).filter(([name]) => wanted.includes(name)));
}

function respelled(body) {
  const rename = (key, name) => (POST_SPELLING[name] ? `"${POST_SPELLING[name]}":` : key);
  return JSON.parse(JSON.stringify(body).replace(/"(\w+)":/g, rename));
}

function invalid(parameter) {
  return invalidRequest(`The \`${parameter}\` query parameter value is not valid`);
}
