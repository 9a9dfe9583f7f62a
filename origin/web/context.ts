import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Host } from "./data/host.ts";
import type { View } from "./view.ts";

export interface Notice {
  text: string;
  isError?: boolean;
  undo?(): void;
}

export interface Page {
  host: Host;
  view: View;
  /** Changes the view and adds it to the browser's history. */
  go(change: Partial<View>): void;
  /** Rises when the archive may have changed. Whatever was loaded under a lower one is stale. */
  revision: number;
  reload(): void;
  notify(notice: Notice): void;
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  const page = useContext(PageContext);
  if (!page) throw new Error("usePage needs an App around it.");
  return page;
}
