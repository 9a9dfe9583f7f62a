// Tests run the built CLI, Worker and page, so they must match the source under test.
export { bundle as setup } from "../../scripts/bundle.js";
