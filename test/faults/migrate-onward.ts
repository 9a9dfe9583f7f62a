// Migrates the database in argv to an invented next format, slowly enough to be interrupted.
import { MIGRATIONS, migrate } from "../../origin/store/format.ts";
import { connect } from "../../origin/store/open.ts";

const store = connect(process.argv[2], false);
migrate(store, [
  ...MIGRATIONS,
  () => {
    store.exec("ALTER TABLE tweets ADD COLUMN passes INTEGER DEFAULT 0");
    for (let pass = 0; pass < 20; pass++) store.exec("UPDATE tweets SET passes = passes + 1");
  },
]);
store.close();
