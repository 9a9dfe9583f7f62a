/** One row for each post or message, for a spreadsheet. */
import { type Options, stringify } from "csv-stringify/sync";
import { listMessages, listPosts } from "../store/read/owner/export-listings.ts";
import type { Job } from "./job.ts";

type Cell = string | number | boolean | undefined;

const ROWS_PER_BATCH = 500;
/** A sheet has 1,048,576 rows, and Excel drops the rest. */
const ROWS_PER_FILE = 1_000_000;
/** Ids, which a spreadsheet would round, and formulas behind a space that it may trim. */
const NEEDS_MARK_AS_TEXT = /^[\d-]+$|^\s/;

const OPTIONS: Options = {
  escape_formulas: true,
  record_delimiter: "windows",
  quoted_match: /[\r\n\t;]/,
  cast: {
    boolean: (value) => (value ? "TRUE" : "FALSE"),
    string: (text) => (NEEDS_MARK_AS_TEXT.test(text) ? `'${text}` : text),
  },
};

export function writeCsv(job: Job): void {
  const { contents, localTime } = job;
  const timeOf = (ms: number | undefined): Cell => (ms === undefined ? ms : localTime(ms));
  writeTable(job, "posts", listPosts(contents), {
    id: (post) => post.id,
    created_at: (post) => timeOf(post.createdAt),
    author: (post) => post.author,
    text: (post) => post.text,
    url: (post) => post.url,
    collections: (post) => post.collections.join(" "),
    likes: (post) => post.likeCount,
    reposts: (post) => post.repostCount,
    is_repost: (post) => post.isRepost,
    is_circle: (post) => post.isCircle,
    is_cut: (post) => post.isCut,
    author_id: (post) => post.authorId,
    reply_to: (post) => post.replyTo,
    reply_to_id: (post) => post.replyToId,
    quoted_id: (post) => post.quotedId,
    links: (post) => post.urls.join(" "),
    media: (post) => post.media.map(({ url }) => url).join(" "),
  });
  writeTable(job, "messages", listMessages(contents), {
    id: (message) => message.id,
    created_at: (message) => timeOf(message.createdAt),
    conversation: (message) => message.conversation,
    sender: (message) => message.sender,
    text: (message) => message.text,
    media_count: (message) => message.mediaCount,
    conversation_id: (message) => message.conversationId,
    sender_id: (message) => message.senderId,
  });
}

function writeTable<Item>(
  { draft, count }: Job,
  table: "posts" | "messages",
  items: Iterable<Item>,
  columns: Record<string, (item: Item) => Cell>,
): void {
  const cells = Object.values(columns);
  let batch: Cell[][] = [];
  let written = 0;
  const flush = (): void => {
    const part = Math.floor(written / ROWS_PER_FILE) + 1;
    const name = part === 1 ? `${table}.csv` : `${table}-${part}.csv`;
    // Excel reads UTF-8 only after a byte order mark.
    if (!draft.has(name)) {
      draft.append(name, stringify([Object.keys(columns)], { ...OPTIONS, bom: true }));
    }
    draft.append(name, stringify(batch, OPTIONS));
    written += batch.length;
    batch = [];
  };
  for (const item of items) {
    count(table);
    if (batch.push(cells.map((cell) => cell(item))) === ROWS_PER_BATCH) flush();
  }
  if (batch.length > 0) flush();
}
