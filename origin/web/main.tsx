import { render } from "preact";
import { App } from "./app.tsx";
import { elizaHost } from "./data/eliza-host.ts";
import { originHost } from "./data/origin-host.ts";

const host = document.documentElement.dataset.host === "origin" ? originHost() : elizaHost();
render(<App host={host} />, document.body);
