import createClient from "openapi-fetch";
import type { paths } from "./schema";
import { base, stored } from "./storage";
import type { Schema } from "./types";

/** This browser's bearer token; empty while it is signed out. */
export const token = stored("token", "");

/** A refusal by Reins, or, with status 0, a request that got no answer from it. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

function unreachable(): never {
  throw new ApiError("Cannot reach Reins. Check the connection, and that the workstation is awake.", 0);
}

/**
 * A browser sends every request down one HTTP/2 connection, and trusts a dead one for ten seconds or more. It keeps
 * another for requests without credentials, which Reins has no use for. That is a page's only way to a new connection.
 */
let spareConnection = false;

export function switchConnection() {
  spareConnection = !spareConnection;
}

async function send(outgoing: Request): Promise<Response> {
  const sentWith = token.peek();
  if (sentWith) outgoing.headers.set("Authorization", `Bearer ${sentWith}`);
  const spare = spareConnection;
  const response = await fetch(outgoing, spare ? { credentials: "omit" } : undefined).catch(unreachable);
  if (response.ok) return response;
  // On the spare connection, a 401 may come from a proxy that misses its cookie.
  if (response.status === 401 && !spare && token.peek() === sentWith) token.value = "";
  const problem: Schema["Problem"] | undefined = await response.json().catch(() => undefined);
  if (problem?.message) throw new ApiError(problem.message, response.status);
  // An error that is not in Reins's own form is a proxy's.
  if (response.status >= 500) unreachable();
  throw new ApiError(
    `A proxy in front of Reins refused this with status ${response.status}. Check its settings.`,
    response.status,
  );
}

/** A signed-in fetch for bytes and streams. The path is relative, such as `api/events`. Throws ApiError. */
export function request(path: string, init?: RequestInit): Promise<Response> {
  return send(new Request(new URL(path, base), init));
}

/** The typed API. Every call throws ApiError unless it succeeds. */
export const api = createClient<paths>({ baseUrl: base.href, fetch: send });

/** The body of a call's reply: `await call(api.GET("/api/tabs"))`. */
export async function call<T>(reply: Promise<{ data?: T }>): Promise<T> {
  return (await reply).data as T;
}

/** The options that name a tab or another resource in a path: `api.POST("/api/tabs/{id}/stop", byId(id))`. */
export function byId(id: string) {
  return { params: { path: { id } } };
}
