import type { MonthCount } from "../../../contract/api/browse.ts";
import { usePage } from "../context.ts";
import type { Explorer } from "../data/host.ts";
import { latest, useLoad } from "../data/use-load.ts";
import type { Listing } from "../tabs.ts";
import { plural } from "../text/format.ts";
import { everyMonth, monthName } from "../text/months.ts";

const MAX_AXIS_LABELS = 6;
/** A synced timeline brings more in a month than an export holds of years, and would flatten them. */
const MAX_LINEAR_PEAK_TO_MEDIAN = 12;

/** Posts per month. A click on a bar filters the list; so does the menu, for keys and thumbs. */
export function ActivityChart({ explorer, listing }: { explorer: Explorer; listing: Listing }) {
  const { view, go } = usePage();
  const loaded = useLoad(() => explorer.activity(listing, view), [listing, view.all]);
  const counted = latest(loaded);
  if (loaded.state === "failed") return <p class="footnote">The chart did not load.</p>;
  // Holds the chart's room, so that the list does not jump when it arrives.
  if (!counted) return <div class="card chart" />;
  if (counted.length === 0) return null;

  const months = everyMonth(counted);
  const counts = counted.map(({ count }) => count).sort((a, b) => a - b);
  const [median = 0, peak = 0] = [counts[counts.length >> 1], counts.at(-1)];
  const isSteep = peak > median * MAX_LINEAR_PEAK_TO_MEDIAN;
  const height = (count: number) => `${100 * (count / peak) ** (isSteep ? 0.5 : 1)}%`;
  const total = counts.reduce((sum, count) => sum + count);
  const offered = months.filter(({ month, count }) => count > 0 || month === view.month);
  return (
    <section class="card chart" aria-label="Posts per month">
      <div class="chart-head">
        <h2>{view.q ? "All posts per month" : "Posts per month"}</h2>
        {isSteep && (
          <abbr class="scale" title="Heights are square roots, so that quiet months show">
            √ scale
          </abbr>
        )}
        <select
          aria-label="Month"
          value={view.month}
          onChange={(event) => go({ month: event.currentTarget.value })}
        >
          <option value="">All time · {plural(total, "post")}</option>
          {offered.reverse().map((entry) => (
            <option key={entry.month} value={entry.month}>
              {caption(entry)}
            </option>
          ))}
        </select>
      </div>
      <div class={view.month ? "bars filtered" : "bars"}>
        {months.map(({ month, count }, index) => (
          <button
            key={month}
            type="button"
            tabIndex={-1}
            disabled={count === 0}
            class={month === view.month ? "bar chosen" : "bar"}
            title={caption({ month, count })}
            aria-label={caption({ month, count })}
            aria-pressed={month === view.month}
            data-label={axisLabel(months, index)}
            onClick={() => go({ month: month === view.month ? "" : month })}
          >
            {count > 0 && <i style={{ height: height(count) }} />}
          </button>
        ))}
      </div>
    </section>
  );
}

function caption({ month, count }: MonthCount): string {
  return `${monthName(month, "short")} · ${plural(count, "post")}`;
}

/** Years over a long span and months over a short one, thinned out to fit a phone. */
function axisLabel(months: MonthCount[], index: number): string | undefined {
  const month = months[index]?.month ?? "";
  if (months.length <= 24) {
    const step = Math.ceil(months.length / 4);
    const hasRoom = index + step <= months.length;
    return index % step === 0 && hasRoom ? monthName(month, "short") : undefined;
  }
  const [year = "", number] = month.split("-");
  const step = Math.ceil(months.length / 12 / MAX_AXIS_LABELS);
  const hasRoom = index < months.length * 0.92;
  return number === "01" && Number(year) % step === 0 && hasRoom ? year : undefined;
}
