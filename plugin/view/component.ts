import { createElement } from "react";
import { PANEL_PATH } from "./path.ts";

/** The same page as the tab, for hosts that load a plugin's `views`. */
export function BirdclawView(): unknown {
  return createElement("iframe", {
    src: PANEL_PATH,
    title: "Birdclaw",
    style: { width: "100%", height: "100%", border: 0 },
  });
}
