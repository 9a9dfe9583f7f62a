import { useLayoutEffect, useState } from "preact/hooks";
import { usePage } from "../context.ts";
import { TABS } from "../tabs.ts";
import { START } from "../view.ts";
import { Icon } from "./icon.tsx";
import { SearchHelp } from "./search-help.tsx";

export function SearchBox() {
  const { view, go } = usePage();
  const [typed, setTyped] = useState(view.q);
  useLayoutEffect(() => setTyped(view.q), [view.q, view.tab]);

  const isMessages = view.tab === "messages";
  const search = (q: string) =>
    go(q ? { q, message: "" } : { q, all: START.all, sort: START.sort });

  function onInput(text: string) {
    setTyped(text);
    if (text === "" && view.q !== "") search("");
  }

  function onSubmit(event: Event) {
    event.preventDefault();
    search(typed.trim());
  }

  return (
    <search class="search">
      <form onSubmit={onSubmit}>
        <Icon name="search" />
        <input
          type="search"
          aria-label={isMessages ? "Search messages" : "Search posts"}
          aria-keyshortcuts="/"
          placeholder={`Search ${view.all && !isMessages ? "everything" : TABS[view.tab].label.toLowerCase()}`}
          autocomplete="off"
          value={typed}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
        <kbd>/</kbd>
      </form>
      <SearchHelp />
    </search>
  );
}
