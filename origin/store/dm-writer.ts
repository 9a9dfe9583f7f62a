import type { Statement } from "better-sqlite3";
import { type MessageRow, messageDocument } from "./derived.ts";
import { parseId, timeOfId } from "./ids.ts";
import type { Store } from "./open.ts";
import { type Outcome, outcomeOf, type Provenance } from "./outcome.ts";
import type { ConversationRecord, MessageRecord } from "./records.ts";
import { integer, requireId } from "./tweet-row.ts";

const NEWER_TITLE = `excluded.title IS NOT NULL
  AND (title IS NULL OR (excluded.titled_at, excluded.title) > (titled_at, title))`;
/** A message can be edited, so the later sighting of its text wins. */
const NEWER_TEXT = "(excluded.observed_at, excluded.text) > (observed_at, text)";
const NEW_SOURCE = "excluded.from_export > from_export OR excluded.from_sync > from_sync";
const MERGE_SOURCES = `from_export = from_export | excluded.from_export,
  from_sync = from_sync | excluded.from_sync`;

export class DmWriter {
  readonly #store: Store;
  readonly #findConversation: Statement<[bigint, string]>;
  readonly #saveConversation: Statement<object>;
  readonly #addParticipant: Statement<[bigint, string, bigint]>;
  readonly #findMessage: Statement<[bigint, bigint], MessageRow>;
  readonly #saveMessage: Statement<object>;
  readonly #index: Statement<[bigint, string]>;
  readonly #unindex: Statement<[bigint]>;

  constructor(store: Store) {
    this.#store = store;
    this.#findConversation = store.prepare(
      "SELECT 1 FROM dm_conversations WHERE (account, id) = (?, ?)",
    );
    this.#saveConversation = store.prepare(`
      INSERT INTO dm_conversations
      VALUES (:account, :id, :is_group, :title, :titled_at, :from_export, :from_sync)
      ON CONFLICT DO UPDATE SET ${MERGE_SOURCES},
        is_group = is_group | excluded.is_group,
        title = iif(${NEWER_TITLE}, excluded.title, title),
        titled_at = iif(${NEWER_TITLE}, excluded.titled_at, titled_at)
      WHERE ${NEWER_TITLE} OR ${NEW_SOURCE} OR excluded.is_group > is_group`);
    this.#addParticipant = store.prepare("INSERT OR IGNORE INTO dm_participants VALUES (?, ?, ?)");
    this.#findMessage = store.prepare("SELECT * FROM dm_messages WHERE (account, id) = (?, ?)");
    this.#saveMessage = store.prepare(`
      INSERT INTO dm_messages VALUES (NULL, :account, :id, :conversation_id, :sender_id,
        :created_at, :media_count, :from_export, :from_sync, :observed_at, :text)
      ON CONFLICT (account, id) DO UPDATE SET ${MERGE_SOURCES},
        created_at = coalesce(created_at, excluded.created_at),
        media_count = max(media_count, excluded.media_count),
        text = iif(${NEWER_TEXT}, excluded.text, text),
        observed_at = max(observed_at, excluded.observed_at)
      WHERE ${NEWER_TEXT} OR ${NEW_SOURCE} OR excluded.media_count > media_count`);
    this.#index = store.prepare("INSERT INTO dm_index (rowid, tokens) VALUES (?, ?)");
    this.#unindex = store.prepare("DELETE FROM dm_index WHERE rowid = ?");
  }

  putConversation(account: bigint, from: Provenance, record: ConversationRecord): Outcome {
    const isNew = !this.#findConversation.get(account, record.id);
    let { changes } = this.#saveConversation.run({
      ...from,
      account,
      id: record.id,
      is_group: record.isGroup ? 1n : 0n,
      title: record.title || null,
      titled_at: record.title ? integer(record.observedAt) : null,
    });
    for (const userId of record.participantIds.map(parseId)) {
      if (userId) changes += this.#addParticipant.run(account, record.id, userId).changes;
    }
    return outcomeOf(isNew, changes > 0);
  }

  putMessage(account: bigint, from: Provenance, record: MessageRecord): Outcome {
    const id = requireId(record.id);
    const before = this.#findMessage.get(account, id);
    const seen = {
      account,
      id,
      conversation_id: record.conversationId,
      sender_id: requireId(record.senderId),
      created_at: integer(record.createdAt) ?? integer(timeOfId(id)),
      media_count: integer(record.mediaCount) ?? 0n,
      observed_at: integer(record.observedAt) ?? 0n,
      text: record.text,
      from_export: from.from_export,
      from_sync: from.from_sync,
    };
    const { changes, lastInsertRowid } = this.#saveMessage.run(seen);
    if (changes === 0) return "unchanged";

    const after = (before && this.#findMessage.get(account, id)) ?? {
      ...seen,
      key: BigInt(lastInsertRowid),
    };
    if (before?.text !== after.text || before.media_count !== after.media_count) {
      if (before) this.#unindex.run(before.key);
      this.#index.run(after.key, messageDocument(after));
    }
    return outcomeOf(!before, true);
  }

  clearExported(account: bigint): void {
    const onlyExported = "account = :account AND NOT from_sync";
    for (const sql of [
      `DELETE FROM dm_index WHERE rowid IN (SELECT key FROM dm_messages WHERE ${onlyExported})`,
      `DELETE FROM dm_messages WHERE ${onlyExported}`,
      `DELETE FROM dm_conversations WHERE ${onlyExported}
         AND id NOT IN (SELECT conversation_id FROM dm_messages WHERE account = :account)`,
      "UPDATE dm_messages SET from_export = 0 WHERE account = :account",
      "UPDATE dm_conversations SET from_export = 0 WHERE account = :account",
    ]) {
      this.#store.prepare(sql).run({ account });
    }
  }
}
