/** X bills for a sync, so only a message that is an order to sync, and nothing else, starts one. */
import type { BirdclawSyncCollection } from "../../contract/api/types.ts";

const COLLECTIONS: Record<string, BirdclawSyncCollection> = {
  timeline: "timeline",
  feed: "timeline",
  mentions: "mentions",
  authored: "authored",
  posts: "authored",
  tweets: "authored",
  likes: "likes",
  liked: "likes",
  favorites: "likes",
  favourites: "likes",
  bookmarks: "bookmarks",
  bookmarked: "bookmarks",
};

const GREETING = String.raw`@\w+|(?:hey|hi|hello)(?: \w+,)?|ok(?:ay)?|yes|thanks`;
const ASKING =
  "please|now|just|go ahead and|let's|(?:can|could|will|would) you|I(?:'d like| want| need)(?: you)? to";
const VERB = "(?:re-?)?sync|synchroni[sz]e|refresh";
const QUALIFIER = "all|my|the|new|latest|recent|own|home|x|twitter";
const OBJECT = `(?:(?:${QUALIFIER}) )*(?:${Object.keys(COLLECTIONS).join("|")}|everything|archive|dms|${QUALIFIER})(?: posts| tweets)?`;
const CLOSING =
  "(?:from|with|on) (?:x|twitter)|(?:right )?now|again|for me|please|thanks|thank you";
const NEXT_REQUEST = ",? (?:and then|and|then) (?:show|tell|list|give) .*";

const ORDER = new RegExp(
  `^(?:(?:${GREETING}|${ASKING})[,.:!]? ){0,6}(?:${VERB})(?<objects> ${OBJECT}(?:(?:,|,? and) ${OBJECT}){0,5})?` +
    `(?:[,.!?]? (?:${CLOSING}))*(?:${NEXT_REQUEST}|[.!? ]*)$`,
  "i",
);

/** Undefined unless the sentence is such an order. Its collection is the first that it names. */
export function readSyncOrder(
  sentence: string,
): { op: "sync"; collection?: BirdclawSyncCollection } | undefined {
  const order = ORDER.exec(sentence.replaceAll("’", "'"));
  if (!order) return undefined;
  const words = order.groups?.objects?.toLowerCase().split(/\W+/) ?? [];
  return { op: "sync", collection: words.map((word) => COLLECTIONS[word]).find(Boolean) };
}
