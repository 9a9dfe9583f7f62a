/** The numbers in the JSON of birdgate's own CLI, which birdclaw's lacks. */
import type { BirdclawTweet } from "../../contract/api/types.ts";
import type { CountResult } from "../../contract/count.ts";
import { BirdgateError } from "../../contract/errors.ts";
import { fieldsOf } from "../../contract/json.ts";

/** From `count tweets`. The shape is ours, once it is seen to be a count at all. */
export function parseCount(payload: unknown): CountResult {
  const { total, groups, notes } = fieldsOf(payload);
  if (typeof total !== "number" || !Array.isArray(groups) || !Array.isArray(notes)) {
    throw new BirdgateError("bad_json", "The CLI printed JSON that holds no count.");
  }
  return payload as CountResult;
}

/** Adds to each post the count in the row of `search tweets` that it came from. */
export function withRepostCounts(posts: BirdclawTweet[], rows: unknown): BirdclawTweet[] {
  const byId = new Map([rows].flat().map((row) => [fieldsOf(row).id, fieldsOf(row).repostCount]));
  return posts.map((post) => {
    const repostCount = byId.get(post.id);
    return typeof repostCount === "number" ? { ...post, repostCount } : post;
  });
}
