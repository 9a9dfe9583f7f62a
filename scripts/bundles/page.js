import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#0b6b62"/><path d="M9 25V15a7 7 0 0 1 14 0v10M12.5 16.5q2.5-.5 3.5 2.5 1-3 3.5-2.5" fill="none" stroke="#fff" stroke-width="2.2" stroke-linecap="round" stroke-linejoin="round"/></svg>`;

/**
 * The page as one file, so that any host can serve it from one route. Its policy allows exactly
 * its own script and style, by hash, and requests to the host that served it.
 * @param {string} root
 */
export default async function buildPage(root) {
  const [script, style] = await Promise.all([
    compile(root, "origin/web/main.tsx"),
    compile(root, "origin/web/styles/page.css"),
  ]);
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    "connect-src 'self'",
    "img-src 'self' data:",
    "media-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");

  await mkdir(join(root, "dist"), { recursive: true });
  await writeFile(
    join(root, "dist", "page.html"),
    `<!doctype html>
<html lang="en" data-host="">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>birdgate</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="module">${script}</script>
</body>
</html>
`,
  );
}

/**
 * @param {string} root
 * @param {string} entry
 */
async function compile(root, entry) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    target: ["chrome123", "firefox121", "safari17.5"],
  });
  return outputFiles.map((file) => file.text).join("");
}

/** @param {string} text */
function hashSource(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
