import { backwards } from "../../search/backwards.ts";
import { type AccountTables, prepare } from "../db/connection.ts";
import type { Schema } from "./schema.ts";

/** Keeps an import's memory flat, however many words the archive has. */
const MAX_PENDING_WORDS = 250_000;
/** Tags and facets, and what nobody misspells: long numbers and the codes in links. */
const NO_WORD = /^[#@:_]|^(?=.*\d).{8}|^\d{5}|.{41}/;

/** Changes to how many posts have each word, gathered in memory and written in batches. */
export class WordCountChanges {
  readonly #tables: AccountTables;
  readonly #schema: Schema;
  readonly #changes = new Map<string, { change: number; lastPost: number }>();
  #post = 0;

  constructor(tables: AccountTables, schema: Schema) {
    this.#tables = tables;
    this.#schema = schema;
  }

  /** Takes the words of one post. */
  count(words: string[], change: 1 | -1): void {
    const post = ++this.#post;
    for (const word of words) {
      const entry = this.#changes.get(word);
      if (!entry) this.#changes.set(word, { change, lastPost: post });
      else if (entry.lastPost !== post) {
        entry.change += change;
        entry.lastPost = post;
      }
    }
    if (this.#changes.size >= MAX_PENDING_WORDS) this.apply();
  }

  apply(): void {
    const table = `${this.#schema}.own_words`;
    const add = prepare(
      this.#tables,
      `INSERT INTO ${table} VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET posts = posts + excluded.posts`,
    );
    const removeIfUnused = prepare(
      this.#tables,
      `DELETE FROM ${table} WHERE word = ? AND posts = 0`,
    );
    for (const word of [...this.#changes.keys()].sort()) {
      const change = this.#changes.get(word)?.change;
      if (!change || NO_WORD.test(word)) continue;
      add.run(word, backwards(word), change);
      if (change < 0) removeIfUnused.run(word);
    }
    this.#changes.clear();
  }
}
