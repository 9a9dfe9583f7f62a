import { scratchFolder } from "../support/scratch.ts";
import { conversation, idAt, seedHome, tweet } from "../support/store.ts";

const LAST_YEAR = new Date().getFullYear() - 1;
const daysAgo = (days) => idAt(new Date(Date.now() - days * 86_400_000).toISOString());
const other = { authorId: "2001", authorHandle: "friend_example" };

/** Invented posts. Each has "Quokka" in it, so one word shows whether any of them got out. */
export const ARCHIVE_WORD = "Quokka";
export const POSTS = {
  wanted: "Quokka says that SQLite in WAL mode is enough",
  tooOld: "Quokka tried SQLite long ago",
  notBookmarked: "Quokka only liked this SQLite post",
  offTopic: "Quokka bakes sourdough",
  undated: "Quokka wrote this before ids had dates",
  own: "My Quokka keeps a diary ![pixel](/pixel.png) <b>in bold</b>",
  mention: "@owner_example where is the Quokka now?",
  dm: "Is the Quokka free for lunch?",
  picture: "A Quokka at https://127.0.0.1/pixel.png",
};

export function seedArchive(home = scratchFolder()) {
  const saved = (collection, id, text) => tweet(id, text, { collection, ...other });
  return seedHome(home, [
    { kind: "profile", profile: { userId: "2001", handle: "friend_example", observedAt: 1 } },
    saved("bookmarks", idAt(`${LAST_YEAR}-06-15T12:00Z`), POSTS.wanted),
    saved("bookmarks", idAt(`${LAST_YEAR - 1}-06-15T12:00Z`), POSTS.tooOld),
    saved("bookmarks", idAt(`${LAST_YEAR}-07-15T12:00Z`), POSTS.offTopic),
    saved("likes", idAt(`${LAST_YEAR}-08-15T12:00Z`), POSTS.notBookmarked),
    saved("likes", idAt(`${LAST_YEAR}-09-15T12:00Z`), POSTS.picture),
    saved("likes", "12345", POSTS.undated),
    tweet(daysAgo(2), POSTS.own),
    saved("mentions", daysAgo(1), POSTS.mention),
    ...conversation("2001", [[daysAgo(0.5), "2001", POSTS.dm]]),
  ]);
}
