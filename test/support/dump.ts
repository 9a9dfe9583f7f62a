import { closeSync, openSync, writeSync } from "node:fs";
import Sqlite from "better-sqlite3";

const TABLES = {
  profiles: "profiles",
  contacts: "contacts",
  tweets: "tweets",
  tallies: "tallies",
  conversations: "dm_conversations",
  participants: "dm_participants",
  messages: "dm_messages",
};

/** Everything that a database holds, in a form that two databases can be compared in. */
export function dumpDatabase(path) {
  return withSqlite(path, { readonly: true }, (database) => {
    const accounts = database.prepare("SELECT * FROM accounts").all();
    const rowsOf = (table) =>
      accounts.flatMap(({ user_id }) =>
        database.prepare(`SELECT ${user_id} AS account, * FROM acct_${user_id}_${table}`).all(),
      );
    const tables = Object.entries(TABLES).map(([name, table]) => [name, rowsOf(table)]);
    return { accounts, ...Object.fromEntries(tables) };
  });
}

/** Changes the file as another program would. `own_` names the tables of the account 1001. */
export function runSql(path, sql) {
  withSqlite(path, {}, (database) => database.unsafeMode(true).exec(ownTable(sql)));
}

/** Overwrites the start of the table's first page, as a bad sector would. */
export function garblePage(path, table) {
  const offset = withSqlite(path, {}, (database) =>
    database
      .prepare(
        "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?",
      )
      .pluck()
      .get(table),
  );
  const file = openSync(path, "r+");
  writeSync(file, "garbage", Number(offset));
  closeSync(file);
}

export const ownTable = (sql) => sql.replaceAll("own_", "acct_1001_");

export function withSqlite(path, options, use) {
  const database = new Sqlite(path, options).defaultSafeIntegers(true);
  try {
    return use(database);
  } finally {
    database.close();
  }
}
