import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { promisify } from "node:util";

export const repo = resolve(import.meta.dirname, "../..");

/** A scratch workstation, as e2e/harness/world lays it out. */
interface World {
  root: string;
  home: string;
  data: string;
  junieHome: string;
  project: string;
  bin: string;
  binary: string;
  env: Record<string, string>;
}

async function lineAfter(stream: Readable, prefix: string): Promise<string | undefined> {
  for await (const line of createInterface({ input: stream })) {
    if (line.startsWith(prefix)) return line.slice(prefix.length);
  }
}

/** The real reins binary on a scratch workstation. Changes to `world.env` hold from the next start. */
export class Reins {
  url = "";
  output = "";
  private server?: ChildProcess;

  private constructor(
    readonly world: World,
    private readonly holder: ChildProcess,
  ) {}

  static async create(realAgents: string[] = []): Promise<Reins> {
    const holder = spawn(join(repo, ".cache/bin/holdworld"), realAgents, {
      cwd: repo,
      stdio: ["pipe", "pipe", "inherit"],
    });
    const world = await lineAfter(holder.stdout, "");
    if (!world) throw new Error("no scratch workstation; the reason is above");
    return new Reins(JSON.parse(world), holder);
  }

  /** Starts Reins: by default with no tray, and on the port it had before. */
  async start(args = ["serve", "--port", this.url ? new URL(this.url).port : "0"]): Promise<void> {
    const server = spawn(this.world.binary, args, { cwd: this.world.project, env: this.world.env });
    this.server = server;
    server.stderr.on("data", (data) => {
      this.output += data;
    });
    const url = await lineAfter(server.stdout, "listening on ");
    if (!url) throw new Error(`reins did not start:\n${this.output}`);
    server.stdout.resume();
    this.url = url;
  }

  /** Quits as the user would or, with SIGKILL, crashes. */
  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.server?.kill(signal)) await once(this.server, "exit");
  }

  /** Waits until Reins has ended, and returns its exit code. */
  async exited(): Promise<number | null | undefined> {
    if (this.server?.exitCode === null && !this.server.signalCode) await once(this.server, "exit");
    return this.server?.exitCode;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Runs a command that must succeed, and returns its output, trimmed. */
  async run(...args: string[]): Promise<string> {
    const options = { cwd: this.world.project, env: this.world.env, maxBuffer: Number.POSITIVE_INFINITY };
    const { stdout } = await promisify(execFile)(this.world.binary, args, options);
    return stdout.trim();
  }

  async json<T>(...args: string[]): Promise<T> {
    return JSON.parse(await this.run(...args, "--json"));
  }

  /** Opens a trusted tab in the project and returns its id. */
  newTab(agent = "junie", ...flags: string[]): Promise<string> {
    return this.run("tab", "new", "--agent", agent, "--dir", this.world.project, "--trust", ...flags);
  }

  /** Resolves a path in the project. */
  path(name: string): string {
    return resolve(this.world.project, name);
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  /** Sets one of the Junie stand-in's switches. */
  switch(name: string, value = "1"): void {
    this.write(join(this.world.junieHome, "standin", name), value);
  }

  async close(): Promise<void> {
    await this.stop();
    this.holder.stdin?.end();
    await once(this.holder, "exit");
  }
}
