/** A thread is the posts that lead up to the same first post, through posts that the reader can see. */
import { prepare } from "../../db/connection.ts";
import { visible } from "../scope.ts";
import { countAll, type Selection } from "../selection.ts";
import { add, type Tally } from "./tally.ts";

/** Of the posts that stand alone, only the newest `limit` get a key. The rest are just counted. */
export function tallyByThread(selection: Selection, limit: number): Tally {
  const { parents, selected } = readReplies(selection);
  const counts = new Map<string, number>();
  for (const id of selected) add(counts, rootOf(id, parents), 1);

  const total = countAll(selection);
  let unlisted = total - selected.size;
  const newest = prepare<string>(
    selection.scope,
    `SELECT CAST(t.id AS TEXT) ${selection.source} ORDER BY ${selection.id} DESC`,
  );
  const needed = limit - [...counts.values()].filter((count) => count > 1).length;
  let added = 0;
  for (const id of needed > 0 ? newest.pluck().iterate(selection.parameters) : []) {
    if (selected.has(id)) continue;
    counts.set(id, 1);
    unlisted--;
    if (++added === needed) break;
  }
  return { counts, grouped: total, total, unlisted };
}

/** Each reply's parent, and which of all those posts are selected. Ids are texts, as keys are. */
function readReplies(selection: Selection): {
  parents: Map<string, string>;
  selected: Set<string>;
} {
  const { scope, parameters } = selection;
  const flagged = (post: string): string =>
    `${post}.id || ' ' || (${selection.includes(post)} IS TRUE)`;
  const links = (
    tables: string,
  ): string => `SELECT ${flagged("parent")} || ' ' || ${flagged("reply")} AS link
    FROM ${tables} AND ${visible(scope, "reply")} AND ${visible(scope, "parent")}`;
  const direct = `own_tweets reply INDEXED BY own_tweets_by_parent
    CROSS JOIN own_tweets parent ON parent.id = reply.reply_to_id WHERE reply.reply_to_id IS NOT NULL`;
  const throughEdit = `own_tweets earlier INDEXED BY own_tweets_by_successor
    CROSS JOIN own_tweets reply ON reply.reply_to_id = earlier.id
    CROSS JOIN own_tweets parent ON parent.id = earlier.superseded_by
    WHERE earlier.superseded_by IS NOT NULL`;
  const joined = prepare<string | null>(
    scope,
    `SELECT group_concat(link, ' ') FROM (${links(direct)} UNION ALL ${links(throughEdit)})`,
  )
    .pluck()
    .get(parameters);

  const parents = new Map<string, string>();
  const selected = new Set<string>();
  const fields = joined?.split(" ") ?? [];
  for (let at = 0; at < fields.length; at += 4) {
    const [parent = "", isParentSelected, reply = "", isReplySelected] = fields.slice(at, at + 4);
    parents.set(reply, parent);
    if (isParentSelected === "1") selected.add(parent);
    if (isReplySelected === "1") selected.add(reply);
  }
  return { parents, selected };
}

/** Shortens the path as it goes, so that a chain is walked once. Removing a link also ends a cycle. */
function rootOf(id: string, parents: Map<string, string>): string {
  const path: string[] = [];
  let root = id;
  for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) {
    path.push(root);
    parents.delete(root);
    root = parent;
  }
  for (const post of path) if (post !== root) parents.set(post, root);
  return root;
}
