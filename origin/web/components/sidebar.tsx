import type { Overview } from "../../../contract/api/browse.ts";
import { usePage } from "../context.ts";
import { TAB_IDS, TABS } from "../tabs.ts";
import { compact } from "../text/format.ts";
import { tabView } from "../view.ts";
import { Icon } from "./icon.tsx";
import { ViewLink } from "./links.tsx";
import { Avatar } from "./row.tsx";

export function Sidebar({ waiting, account }: { waiting: number; account?: Overview["account"] }) {
  const { host, view } = usePage();
  return (
    <header class="sidebar">
      <p class="brand">
        <Icon name="logo" />
        birdgate
      </p>
      <nav class="tabs" aria-label="Archive">
        {TAB_IDS.filter((tab) => tab !== "digest" || host.explorer).map((tab) => (
          <ViewLink key={tab} to={tabView(view, tab)} aria-current={tab === view.tab && "page"}>
            <Icon name={tab} />
            {TABS[tab].label}
            {tab === "inbox" && waiting > 0 && <span class="count">{compact(waiting)}</span>}
          </ViewLink>
        ))}
      </nav>
      {account && (
        <div class="account">
          <Avatar name={account.displayName} handle={account.handle} />
          <p>
            <bdi class="name">{account.displayName ?? `@${account.handle}`}</bdi>
            <span>{account.isDemo ? "Invented account" : `@${account.handle}`}</span>
          </p>
        </div>
      )}
    </header>
  );
}
