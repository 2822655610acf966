import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";

/** The link between a phone and the workstation: an HTTPS proxy that can lose connections without closing them. */
export class Network {
  /** How many of the next connections get no answer. */
  hangNext = 0;
  private readonly tunnels = new Set<[Duplex, Duplex]>();
  private readonly sockets: Duplex[] = [];
  private readonly server = createServer().on("connect", (request, client) => this.accept(request.url ?? "", client));

  static async start(): Promise<Network> {
    const network = new Network();
    await once(network.server.listen(0, "127.0.0.1"), "listening");
    return network;
  }

  get proxy() {
    return { server: `http://127.0.0.1:${(this.server.address() as AddressInfo).port}` };
  }

  private track(socket: Duplex): Duplex {
    this.sockets.push(socket);
    return socket.on("error", () => socket.destroy());
  }

  private accept(target: string, client: Duplex) {
    this.track(client).write("HTTP/1.1 200 OK\r\n\r\n");
    if (this.hangNext > 0) {
      this.hangNext--;
      return;
    }
    const { hostname, port } = new URL(`https://${target}`);
    const upstream = this.track(connect(Number(port), hostname));
    client.pipe(upstream).pipe(client);
    this.tunnels.add([client, upstream]);
  }

  /** Open connections go silent for good, as when a phone sleeps or leaves its Wi-Fi. New ones work. */
  stall() {
    for (const [client, upstream] of this.tunnels) {
      client.unpipe(upstream);
      upstream.unpipe(client);
    }
    this.tunnels.clear();
  }

  /** Open connections close. */
  cut() {
    for (const socket of this.sockets.splice(0)) socket.destroy();
  }

  close() {
    this.cut();
    this.server.close();
  }
}
