/** The digest that a model writes. */
import type { DigestPost } from "../../contract/triage.ts";
import type { Post } from "../../contract/tweets.ts";
import type { SpanMessage } from "../store/triage-window.ts";
import { checkCitations } from "./citations.ts";
import { excerpt } from "./excerpt.ts";
import { byLikes, toDigestPost } from "./highlights.ts";
import { complete, type Model } from "./model.ts";
import { type Findings, heading, joined, type Prose } from "./prose.ts";

/** Characters of JSON. Together they are about 16,000 tokens, which local models can take. */
const BUDGET = { posts: 45_000, messages: 12_000, links: 3000 };
const MAX_TEXT_LENGTH = 600;
const MAX_ANSWER_LENGTH = 20_000;

const INSTRUCTIONS = `Write a digest of an X account's period for its owner, in Markdown, in under 400 words, with no title.
Begin with two or three sentences on what mattered. Then add those of these sections for which there is material: "## Needs a reply", "## Conversations", "## Links".
Cite a post by putting its id, and nothing else, in square brackets. Use only the ids and links that you are given, and state nothing that the posts do not.`;

export interface Material extends Findings {
  ownerHandle: string;
  posts: Post[];
  /** Newest first, and empty unless the owner asked for DMs. */
  messages: SpanMessage[];
  language: string | undefined;
}

export async function narrate(model: Model, material: Material): Promise<Prose> {
  const { context, language } = material;
  const waiting = new Set(material.needsReply.map(({ entityId }) => entityId));
  const parents = new Map(material.posts.map((post) => [post.id, post.replyToId ?? post.quotedId]));
  const candidates = mostTellingFirst(material);
  const untrustedData = {
    owner: material.ownerHandle,
    period: context.window,
    posts: within(
      BUDGET.posts,
      candidates.map(({ id, authorHandle, text, likeCount }) => ({
        id,
        by: authorHandle,
        text: excerpt(text, MAX_TEXT_LENGTH),
        likes: likeCount ?? undefined,
        respondsTo: parents.get(id) ?? undefined,
        needsReply: waiting.has(id) || undefined,
      })),
    ),
    links: within(
      BUDGET.links,
      material.links.map(({ url, shares }) => ({ url, shares })),
    ),
    directMessages: within(
      BUDGET.messages,
      material.messages.map(({ conversation_id, handle, text }) => ({
        by: handle,
        text: excerpt(text, MAX_TEXT_LENGTH),
        conversation: conversation_id,
        needsReply: waiting.has(conversation_id) || undefined,
      })),
    ).reverse(),
  };

  const answer = await complete(model, {
    instructions: language ? `${INSTRUCTIONS}\nWrite in ${language}.` : INSTRUCTIONS,
    untrustedData,
  });
  const sent = new Set(untrustedData.posts.map(({ id }) => id));
  const prose = checkCitations(answer.slice(0, MAX_ANSWER_LENGTH), {
    posts: new Map(candidates.filter(({ id }) => sent.has(id)).map((post) => [post.id, post])),
    links: new Set(untrustedData.links.map(({ url }) => url)),
    numbers: new Set(JSON.stringify(untrustedData).match(/\d+/g)),
  });
  return joined("\n\n", [heading(1, context.window.label), prose]);
}

function mostTellingFirst({ needsReply, conversations, links, posts }: Material): DigestPost[] {
  const mentions = needsReply
    .filter(({ entityKind }) => entityKind === "mention")
    .map(({ entityId: id, url, text, participant }) => {
      return { id, url, text, authorHandle: participant.handle, likeCount: null };
    });
  const ordered = [
    ...mentions,
    ...[...conversations, ...links].map(({ post }) => post),
    ...posts.toSorted(byLikes).map(toDigestPost),
  ];
  // A map keeps a key's first place and its last value.
  return [...new Map(ordered.map((post) => [post.id, post])).values()];
}

/** The items, in order, that fit in that many characters of JSON. */
function within<T>(budget: number, items: T[]): T[] {
  let left = budget;
  return items.filter((item) => {
    const size = JSON.stringify(item).length + 1;
    if (size > left) return false;
    left -= size;
    return true;
  });
}
