/** The tools' arguments and results. Fields are optional, not nullable, which more clients accept. */
import { z } from "zod";
import { MAX_QUERY_CHARACTERS, MAX_SEARCH_RESULTS, MAX_THREAD_TWEETS } from "../../contract/mcp.ts";
import { RESOURCES, SORTS } from "../../contract/tweets.ts";

const DEFAULT_SEARCH_RESULTS = 20;
const MAX_DATE_CHARACTERS = 64;
const MAX_ID_CHARACTERS = 128;
/** Leaves room for the tracking parameters of a shared link. */
const MAX_URL_CHARACTERS = 512;

const text = (maxCharacters: number) => z.string().trim().min(1).max(maxCharacters);

// Strict, so that a misspelt filter or an `account` is refused rather than silently ignored.
export const searchArguments = z.strictObject({
  query: text(MAX_QUERY_CHARACTERS)
    .optional()
    .describe(
      'All words must match; there is no stemming. Also "a phrase", this OR that, -word, prefix*, #tag, @name and from:name. Leave it out to list posts.',
    ),
  about: z
    .string()
    .trim()
    .optional()
    .describe(
      "A description of the post in any words, or a whole question. Best match first. Use it whenever the exact words are not known. The other arguments narrow it.",
    ),
  resource: z
    .enum(RESOURCES)
    .default("home")
    .describe(
      "home: the owner's posts and synced timeline. authored: the owner's posts and reposts. mentions: posts that mention the owner. all: everything, likes and bookmarks included.",
    ),
  since: text(MAX_DATE_CHARACTERS)
    .optional()
    .describe("Posts from this date or time on, such as 2024-03-01 or 2024-03-01T09:00:00Z."),
  until: text(MAX_DATE_CHARACTERS).optional().describe("Posts before this date or time."),
  untilId: text(MAX_ID_CHARACTERS)
    .regex(/^[A-Za-z0-9_-]+$/, "Give the untilId of a nextCursor")
    .optional()
    .describe("From nextCursor, to get the next page. Repeat the other arguments with it."),
  includeReplies: z.boolean().default(true).describe("False leaves replies out."),
  likedOnly: z.boolean().default(false).describe("Search the posts that the owner liked."),
  bookmarkedOnly: z.boolean().default(false).describe("Search the owner's bookmarks."),
  sort: z
    .enum(SORTS)
    .default("recent")
    .describe("recent: newest first. relevance: best match first, as one page with no cursor."),
  limit: z.int().min(1).max(MAX_SEARCH_RESULTS).default(DEFAULT_SEARCH_RESULTS),
});

export const threadArguments = z.strictObject({
  tweetId: text(MAX_URL_CHARACTERS).describe("A post's id, as a string, or its x.com URL."),
  limit: z.int().min(1).max(MAX_THREAD_TWEETS).default(MAX_THREAD_TWEETS),
});

const account = z.object({ id: z.string(), handle: z.string() });

const count = z.number().describe("0 when the archive does not have the figure.");

const item = z.object({
  id: z.string(),
  url: z.string(),
  text: z.string(),
  createdAt: z.string().optional(),
  replyToId: z.string().optional(),
  quotedId: z.string().optional(),
  isRepost: z.boolean().optional().describe("True when the text and author are someone else's."),
  match: z
    .enum(["strong", "weak"])
    .optional()
    .describe("With about. A weak match may be unrelated."),
  likeCount: count,
  bookmarked: z.boolean(),
  liked: z.boolean(),
  account,
  author: z
    .object({ handle: z.string(), displayName: z.string(), followersCount: count })
    .optional(),
  urls: z.array(z.string()),
  media: z.array(z.object({ type: z.string(), url: z.string(), altText: z.string().optional() })),
});

export const searchResult = z.object({
  notice: z.string(),
  account,
  resource: z.enum(RESOURCES),
  count: z.number(),
  hasMore: z.boolean(),
  nextCursor: z.object({ until: z.string().optional(), untilId: z.string() }).nullable(),
  notes: z.array(z.string()).optional().describe("The server's advice about this search."),
  items: z.array(item),
});

export const threadResult = z.object({
  notice: z.string(),
  account,
  anchorId: z.string(),
  count: z.number(),
  truncated: z.boolean(),
  items: z.array(item),
});

export type Item = z.infer<typeof item>;
export type ResultAccount = z.infer<typeof account>;
export type SearchResult = z.infer<typeof searchResult>;
export type ThreadResult = z.infer<typeof threadResult>;
