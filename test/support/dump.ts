import { connect } from "../../origin/store/open.ts";

const QUERIES = {
  accounts: "SELECT * FROM accounts",
  profiles: "SELECT * FROM profiles",
  tweets: "SELECT * FROM tweets",
  holdings: "SELECT * FROM holdings",
  tallies: "SELECT * FROM tallies",
  conversations: "SELECT * FROM dm_conversations",
  participants: "SELECT * FROM dm_participants",
  // `key` only records the order of arrival.
  messages: "SELECT *, NULL AS key FROM dm_messages ORDER BY account, id",
};

/** Everything that a database holds, in a form that two databases can be compared in. */
export function dumpDatabase(path) {
  const store = connect(path, true);
  try {
    return Object.fromEntries(
      Object.entries(QUERIES).map(([name, sql]) => [name, store.prepare(sql).all()]),
    );
  } finally {
    store.close();
  }
}
