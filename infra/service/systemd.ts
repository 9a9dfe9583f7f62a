import { join } from "node:path";
import {
  type Command,
  RESTART_DELAY_SECONDS,
  type Service,
  STOP_DEADLINE_SECONDS,
  type Unit,
} from "./definition.ts";

export function systemdUnit(service: Service, configFolder: string): Unit {
  const unit = `${service.name}.service`;
  const systemctl = (...args: string[]): Command => ["systemctl", "--user", ...args];
  return {
    manager: "systemd",
    path: join(configFolder, "systemd", "user", unit),
    text: unitText(service),
    start: [systemctl("daemon-reload"), systemctl("enable", unit), systemctl("restart", unit)],
    stop: [systemctl("disable", "--now", unit)],
    advice: [
      `Follow its log with \`journalctl --user -u ${unit} -f\`.`,
      "To keep it running while you are logged out, run `loginctl enable-linger` once.",
    ],
  };
}

function unitText({ command: [program, ...args], environment }: Service): string {
  // systemd expands $NAME in arguments, but not in the program's path or in Environment=.
  const words = [program, ...args.map((arg) => arg.split("$").join("$$"))];
  const variables = Object.entries(environment).map(
    ([name, value]) => `Environment=${quoted(`${name}=${value}`)}`,
  );
  return `# Written by \`birdgate service install\`, which overwrites changes.
[Unit]
Description=birdgate: the MCP origin and its Cloudflare tunnel
StartLimitIntervalSec=0

[Service]
Type=exec
ExecStart=${words.map(quoted).join(" ")}
${variables.join("\n")}
Restart=on-failure
RestartSec=${RESTART_DELAY_SECONDS}
KillMode=mixed
TimeoutStopSec=${STOP_DEADLINE_SECONDS}
UMask=0077
NoNewPrivileges=yes

[Install]
WantedBy=default.target
`;
}

/** JSON's escapes are a subset of systemd's, in which % also starts a specifier. */
function quoted(word: string): string {
  return JSON.stringify(word).replaceAll("%", "%%");
}
