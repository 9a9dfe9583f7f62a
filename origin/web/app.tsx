import { useEffect, useState } from "preact/hooks";
import { Shell } from "./components/shell.tsx";
import { Toast } from "./components/toast.tsx";
import { type Notice, PageContext } from "./context.ts";
import type { Host } from "./data/host.ts";
import { onShortcut } from "./shortcuts.ts";
import { TABS } from "./tabs.ts";
import { readView, START, type View, viewHref } from "./view.ts";

/** Holds what every part of the page shares. */
export function App({ host }: { host: Host }) {
  const [search, setSearch] = useState(location.search);
  const [revision, setRevision] = useState(0);
  const [notice, notify] = useState<Notice>();
  const view = host.explorer ? readView(search) : withoutExplorer(readView(search));

  useEffect(() => {
    const listeners = new AbortController();
    const { signal } = listeners;
    addEventListener("popstate", () => setSearch(location.search), { signal });
    addEventListener("keydown", onShortcut, { signal });
    return () => listeners.abort();
  }, []);

  useEffect(() => {
    document.title = `${TABS[view.tab].label} · birdgate`;
  }, [view.tab]);

  function go(change: Partial<View>) {
    const href = viewHref({ ...view, ...change }, location.href);
    // A frame shares its host's Back button, and must not take it over.
    const isStep = self === top && href !== location.pathname + location.search;
    history[isStep ? "pushState" : "replaceState"](null, "", href);
    setSearch(location.search);
    // A thread opens over the list, which keeps its place.
    if ((change.thread ?? view.thread) === view.thread || "tab" in change) scrollTo(0, 0);
  }

  const reload = () => setRevision((current) => current + 1);
  return (
    <PageContext.Provider value={{ host, view, go, revision, reload, notify }}>
      <Shell />
      <Toast notice={notice} onDismiss={() => notify(undefined)} />
    </PageContext.Provider>
  );
}

function withoutExplorer({ tab, kind }: View): View {
  return { ...START, kind, tab: tab === "digest" ? START.tab : tab };
}
