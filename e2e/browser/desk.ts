import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { test as base, expect, type Reins } from "./fixtures.ts";
import { repo } from "./reins.ts";

const panel = join(repo, ".cache/bin/panel");

/** A Linux desktop: a real X server, window manager and session bus, with a stand-in for the panel. */
export class Desk {
  readonly notifications: [title: string, body: string][] = [];
  private readonly children: ChildProcess[] = [];

  constructor(private readonly reins: Reins) {}

  async start(): Promise<void> {
    const { world } = this.reins;
    world.binary = join(repo, ".cache/bin/reins-gui");
    const bus = ["--config-file", join(repo, "e2e/harness/bus.conf"), "--address", `unix:path=${world.root}/run/bus`];
    // Only the abstract socket, which belongs to the tests' own network namespace.
    const screen = ["-displayfd", "1", "-nolisten", "unix", "-noreset", "-screen", "0", "1280x800x24"];
    world.env.DISPLAY = `:${await this.daemon("Xvfb", screen)}`;
    world.env.DBUS_SESSION_BUS_ADDRESS = await this.daemon("dbus-daemon", [...bus, "--print-address"]);
    await this.daemon("openbox", ["--startup", "echo ready"]);
    await this.daemon(panel, ["serve"], (line) => this.notifications.push(JSON.parse(line)));
    writeFileSync(join(world.bin, "xdg-open"), `#!/bin/sh\nprintf %s "$1" > "${world.root}/opened"\n`, { mode: 0o755 });
  }

  /** Makes this a desktop that shows no tray icons. */
  async removePanel(): Promise<void> {
    await end(this.children.find((child) => child.spawnfile === panel));
  }

  /** Starts a program, and resolves to the first line that it prints. */
  private daemon(program: string, args: string[], onLaterLine?: (line: string) => void): Promise<string> {
    const child = spawn(program, args, { env: this.reins.world.env, stdio: ["ignore", "pipe", "ignore"] });
    this.children.unshift(child);
    const lines = createInterface({ input: child.stdout });
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("exit", () => reject(new Error(`${program} ended`)));
      lines.once("line", (line) => {
        if (onLaterLine) lines.on("line", onLaterLine);
        resolve(line);
      });
    });
  }

  async run(program: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(program, args, { env: this.reins.world.env })).stdout.trim();
  }

  /** The tray's picture as a hash, and its entries as paths such as `Agents > Junie`. */
  async tray(): Promise<{ icon: string; entries: string[] }> {
    const shown: { icon: string; entries: string[][] } = JSON.parse(await eventually(() => this.run(panel, "show")));
    return { icon: shown.icon, entries: shown.entries.map((path) => path.join(" > ")) };
  }

  /** Waits for an entry, and returns the icon that goes with it. */
  async shows(entry: string | RegExp): Promise<string> {
    await expect
      .poll(async () => (await this.tray()).entries)
      .toContainEqual(entry instanceof RegExp ? expect.stringMatching(entry) : entry);
    return (await this.tray()).icon;
  }

  async click(...path: string[]): Promise<void> {
    // The menu is rebuilt when the list of agents arrives, and a click at that moment is lost.
    await this.shows(/^Agents > Gemini/);
    await eventually(() => this.run(panel, "click", ...path));
  }

  async notificationsUp(): Promise<number[]> {
    return JSON.parse(await this.run(panel, "notifications")) ?? [];
  }

  async clickNotification(id: number): Promise<void> {
    await this.run(panel, "press", String(id));
  }

  /** The address that Reins last handed to the desktop's browser. */
  async opened(): Promise<string> {
    const file = join(this.reins.world.root, "opened");
    const address = await eventually(async () => new URL(readFileSync(file, "utf8")).href);
    rmSync(file);
    return address;
  }

  async windows(): Promise<string> {
    return eventually(() => this.run("wmctrl", "-l"));
  }

  /** The command lines of the processes that Reins has started. */
  async childrenOfReins(): Promise<string> {
    const { pid } = await this.reins.json<{ pid: number }>("status");
    return this.run("ps", "-o", "args=", "--pid", String(pid), "--ppid", String(pid));
  }

  private find(title: string): Promise<string> {
    return eventually(() => this.run("xdotool", "search", "--onlyvisible", "--name", `^${title}$`));
  }

  /** Saves a screenshot of a window once it has been painted, and returns its path. */
  async photograph(title: string, file = join(this.reins.world.root, "window.png")): Promise<string> {
    await eventually(async () => {
      await this.run("import", "-window", await this.find(title), file);
      expect(Number(await this.run("identify", "-format", "%k", file)), "colours").toBeGreaterThan(2);
    });
    return file;
  }

  async press(title: string, ...keys: string[]): Promise<void> {
    await this.photograph(title);
    await this.run("xdotool", "windowactivate", "--sync", await this.find(title), "key", ...keys);
  }

  /** Reads the QR in the Pair phone window, as a camera would. */
  scan(): Promise<string> {
    return eventually(async () => this.decode(await this.photograph("Pair phone")));
  }

  decode(image: string): Promise<string> {
    return this.run("zbarimg", "--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable", image);
  }

  async close(): Promise<void> {
    for (const child of this.children) await end(child);
  }
}

async function end(child?: ChildProcess): Promise<void> {
  if (child?.kill()) await once(child, "exit");
}

async function eventually<T>(attempt: () => Promise<T>): Promise<T> {
  let result!: T;
  await expect(async () => {
    result = await attempt();
  }).toPass({ timeout: 60_000, intervals: [100, 250] });
  return result;
}

/** Adds `desk`, on which `workstation.start(["--port", "0"])` runs Reins with its tray. */
export const test = base.extend<{ desk: Desk }, { builtForDesk: undefined }>({
  builtForDesk: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      await promisify(execFile)(join(repo, ".cache/bin/holdworld"), ["-build-desktop"], { cwd: repo });
      await use(undefined);
    },
    // Fyne's first build takes minutes.
    { scope: "worker", timeout: 900_000 },
  ],
  desk: async ({ workstation, builtForDesk: _ }, use) => {
    const desk = new Desk(workstation);
    await desk.start();
    await use(desk);
    await workstation.stop();
    await desk.close();
  },
});
