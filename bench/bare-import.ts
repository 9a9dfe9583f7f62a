// The least that any importer must do: JSON.parse each file, and insert into a table and FTS5.
// Usage: node bench/bare-import.ts DATA_FOLDER DATABASE
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";

interface ExportRecord {
  tweet?: { id: string; created_at: string; full_text: string };
  like?: { tweetId: string; fullText: string };
  dmConversation?: { messages: { messageCreate: { id: string; text: string } }[] };
}

const [folder = "", path] = process.argv.slice(2);
const database = new Sqlite(path);
database.pragma("journal_mode = WAL");
database.exec(`
  CREATE TABLE posts (id INTEGER PRIMARY KEY, created_at TEXT, text TEXT);
  CREATE VIRTUAL TABLE words USING fts5 (text, content = '');
  BEGIN`);
const insert = database.prepare("INSERT INTO posts VALUES (?, ?, ?)");
// With the post's id as rowid FTS5 would flush at every row, and flatter us.
const index = database.prepare("INSERT INTO words (text) VALUES (?)");

function store(id: string, text: string, createdAt?: string): void {
  insert.run(BigInt(id), createdAt, text);
  index.run(text);
}

for (const name of readdirSync(folder)) {
  const source = readFileSync(join(folder, name), "utf8");
  const records: ExportRecord[] = JSON.parse(source.slice(source.indexOf("=") + 1));
  for (const { tweet, like, dmConversation } of records) {
    if (tweet) store(tweet.id, tweet.full_text, tweet.created_at);
    if (like) store(like.tweetId, like.fullText);
    for (const { messageCreate } of dmConversation?.messages ?? []) {
      store(messageCreate.id, messageCreate.text);
    }
  }
}
database.exec("COMMIT").close();
