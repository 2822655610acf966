import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, items, phoneScreen, send, signIn, test, visit } from "./fixtures.ts";
import { freePort, selfSigned } from "./tls.ts";

interface Setup {
  dir: string;
  ports: number[];
  upstream: string;
  cert: string;
  key: string;
}

/** Each has the lines that docs/away.md gives. nginx strips the prefix, and Caddy leaves it. */
const proxies: Record<string, (setup: Setup) => { config: string; args: string[] }> = {
  nginx: ({ dir, ports, upstream, cert, key }) => ({
    args: ["-p", dir, "-e", "stderr", "-c"],
    config: `daemon off; master_process off; pid nginx.pid; events {}
      http {
        access_log off;
        ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path tmp;`).join(" ")}
        server {
          ${ports.map((port) => `listen 127.0.0.1:${port} ssl http2;`).join(" ")}
          ssl_certificate ${cert}; ssl_certificate_key ${key};
          location /x/y/ {
            proxy_pass ${upstream}/;
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            client_max_body_size 0;
          }
        }
      }`,
  }),
  caddy: ({ ports, upstream, cert, key }) => ({
    args: ["run", "--adapter", "caddyfile", "--config"],
    config: `{
        admin off
        auto_https off
      }
      ${ports.map((port) => `https://desk.localhost:${port}`).join(", ")} {
        bind 127.0.0.1
        tls ${cert} ${key}
        reverse_proxy /x/y/* ${upstream}
      }`,
  }),
};

for (const [program, describe] of Object.entries(proxies)) {
  test(`behind ${program}, on another port and at a sub-path, a phone pairs, streams and approves`, async ({
    browser,
    reins,
  }) => {
    const dir = reins.world.root;
    const ports = [await freePort(), await freePort()];
    const [address = "", other = ""] = ports.map((port) => `https://desk.localhost:${port}/x/y/`);
    const { config, args } = describe({ dir, ports, upstream: reins.url, ...selfSigned(dir) });
    writeFileSync(join(dir, "proxy.conf"), config);
    const env = { HOME: reins.world.home, PATH: `${process.env.PATH}:/usr/sbin` };
    const proxy = spawn(program, [...args, join(dir, "proxy.conf")], { env, stdio: "ignore" });
    const phone = await browser.newPage(phoneScreen);
    try {
      await expect(async () => expect((await phone.goto(address))?.status()).toBe(403)).toPass({ timeout: 45_000 });
      await reins.run("config", "set", "publicUrl", address);
      expect((await phone.goto(other))?.status()).toBe(403);

      const requested: string[] = [];
      phone.on("request", (request) => requested.push(request.url()));
      const { url } = await reins.json<{ url: string }>("pair");
      expect(url).toContain(`${address}#pair=`);
      await signIn(phone, url);
      await visit(phone, `#/tabs/${await reins.newTab()}`);
      await send(phone, "type 50 First words\nrun touch x\nsay Last words");
      await expect(phone.locator("#transcript").getByText("First words", { exact: true })).toBeVisible();
      await phone.getByRole("button", { name: "Allow", exact: true }).tap();
      await expect(items(phone, "reply").last()).toContainText("Last words");

      await reins.restart();
      await send(phone, "say Still paired");
      await expect(items(phone, "reply").last()).toContainText("Still paired");
      expect(requested.filter((each) => !each.startsWith(address))).toEqual([]);
    } finally {
      await phone.close();
      if (proxy.kill()) await once(proxy, "exit");
    }
  });
}
