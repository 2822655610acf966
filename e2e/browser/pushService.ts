import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingHttpHeaders } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { expect } from "@playwright/test";

interface Received {
  path?: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/**
 * Stands in for a browser's push service, and for ntfy. It checks a push as RFC 8292 and Apple ask, and
 * decrypts it by RFC 8291, with no code in common with the sender.
 */
export class PushService {
  /** What it answers. */
  status = 201;
  origin = "";
  readonly received: Received[] = [];
  private readonly keys = createECDH("prime256v1");
  private readonly secret = randomBytes(16);
  private readonly server;

  constructor({ cert, key }: { cert: string; key: string }) {
    this.keys.generateKeys();
    this.server = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, async (request, response) => {
      this.received.push({ path: request.url, headers: request.headers, body: await buffer(request) });
      response.writeHead(this.status).end();
    });
  }

  async start(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.origin = `https://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  get subscription() {
    const keys = { p256dh: this.keys.getPublicKey("base64url"), auth: this.secret.toString("base64url") };
    return { endpoint: `${this.origin}/push`, keys };
  }

  /** Waits for the next request to a path, and takes it. */
  async take(path: string): Promise<Received> {
    const at = () => this.received.findIndex((each) => each.path === path);
    await expect.poll(at).not.toBe(-1);
    return this.received.splice(at(), 1)[0] as Received;
  }

  /** Waits for the next push, which the key that the browser subscribed with must have signed, and returns its text. */
  async next(serverKey: string): Promise<string> {
    const { headers, body } = await this.take("/push");
    expect(headers).toMatchObject({
      "content-encoding": "aes128gcm",
      urgency: "high",
      topic: expect.stringMatching(/^[\w-]{32}$/),
    });
    expect(Number(headers.ttl)).toBeGreaterThan(0);
    // Less than RFC 8030 promises, which is all that Firefox on Android takes.
    expect(body.length).toBeLessThanOrEqual(2800);
    this.checkSender(headers.authorization ?? "", serverKey);
    return this.decrypt(body);
  }

  private checkSender(authorization: string, serverKey: string) {
    const [, header, claims = "", signature = "", named] =
      /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), k=(.+)$/.exec(authorization) ?? [];
    expect(named).toBe(serverKey);
    const point = Buffer.from(serverKey, "base64url");
    const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
    const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
    expect(
      verify(
        "sha256",
        Buffer.from(`${header}.${claims}`),
        { key, dsaEncoding: "ieee-p1363" },
        Buffer.from(signature, "base64url"),
      ),
    ).toBe(true);
    const { aud, exp, sub } = JSON.parse(Buffer.from(claims, "base64url").toString());
    expect(aud).toBe(this.origin);
    expect(sub).toMatch(/^https:\/\/[a-z.-]+\.[a-z]+\//);
    expect(exp - Date.now() / 1000).toBeGreaterThan(0);
    expect(exp - Date.now() / 1000).toBeLessThan(24 * 3600);
  }

  private decrypt(body: Buffer): string {
    const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const derive = (input: Buffer, mix: Buffer, info: Buffer | string, size: number) =>
      Buffer.from(hkdfSync("sha256", input, mix, info, size));
    const parties = Buffer.concat([Buffer.from("WebPush: info\0"), this.keys.getPublicKey(), sender]);
    const shared = derive(this.keys.computeSecret(sender), this.secret, parties, 32);
    const key = derive(shared, salt, "Content-Encoding: aes128gcm\0", 16);
    const cipher = createDecipheriv("aes-128-gcm", key, derive(shared, salt, "Content-Encoding: nonce\0", 12));
    cipher.setAuthTag(sealed.subarray(-16));
    const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
    return padded.subarray(0, padded.lastIndexOf(2)).toString();
  }
}
