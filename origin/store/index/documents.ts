/** The tokens under which a post or a message is found. */
import { hasLink, tokensOfText } from "../../search/document.ts";
import { facet } from "../../search/facets.ts";
import { heldBits, listIn, type MessageRow, type TweetRow } from "../db/rows.ts";
import { viewsShowing } from "../db/views.ts";

export function tweetDocument(row: TweetRow): string {
  // The fullest copy of a text is not always the one whose links were expanded.
  const otherLinks = listIn<string>(row.urls).filter((url) => !row.text.includes(url));
  const tokens = tokensOfText([row.text, ...otherLinks].join(" "));
  for (const view of viewsShowing(heldBits(row))) tokens.push(facet.view(view));

  if (row.author_id) tokens.push(facet.user("from", row.author_id));
  if (row.author_handle) tokens.push(facet.handle("from", row.author_handle));
  if (row.reply_to_user_id) tokens.push(facet.user("to", row.reply_to_user_id));
  if (row.reply_to_handle) tokens.push(facet.handle("to", row.reply_to_handle));
  // On X a repost reads "RT @name: …", so its owner will look for it under that name.
  if (row.is_repost && row.author_handle) tokens.push(...mentionOf(row.author_handle));

  // A like keeps only its text, so there a link is all that shows of one.
  if (row.urls || (!row.media && hasLink(row.text))) tokens.push(facet.trait("has:links"));
  if (row.media) tokens.push(facet.trait("has:media"));
  if (row.reply_to_id) tokens.push(facet.trait("is:reply"));
  if (row.is_repost) tokens.push(facet.trait("is:repost"));
  if (row.quoted_id) tokens.push(facet.trait("is:quote"));
  return tokens.join(" ");
}

function mentionOf(handle: string): string[] {
  return /^\w+$/.test(handle) ? [`@${handle.toLowerCase()}`] : [];
}

export function messageDocument(row: MessageRow): string {
  const tokens = tokensOfText(row.text);
  tokens.push(facet.view("dms"), facet.user("from", row.sender_id));
  if (hasLink(row.text)) tokens.push(facet.trait("has:links"));
  if (row.media_count > 0n) tokens.push(facet.trait("has:media"));
  return tokens.join(" ");
}
