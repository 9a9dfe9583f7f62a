import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import plugin from "../../plugin/index.ts";

const [view] = plugin.views;

test("the bundle is where elizaOS's registry looks, imports only React and frames the page", async () => {
  const name = plugin.packageName ?? plugin.name;
  const folder = dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  const source = readFileSync(join(folder, view.bundlePath), "utf8");
  expect(source.match(/(?<=from ")[^"]+/g)).toEqual(["react"]);
  const asModule = (code) => `data:text/javascript;base64,${btoa(code)}`;
  const react = asModule("export const createElement = (type, props) => ({ type, props });");
  const bundle = await import(asModule(source.replace('"react"', `"${react}"`)));
  expect(bundle[view.componentExport]()).toMatchObject({
    type: "iframe",
    props: { src: "/birdclaw/panel" },
  });
});

test("the view claims nothing of the host, whose agent cannot reach into a frame", () => {
  expect([view.surface?.capabilities, view.capabilities]).toEqual([undefined, undefined]);
});
