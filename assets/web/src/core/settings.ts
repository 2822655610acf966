import { api, call, useResource } from "../kit";

export interface Settings {
  get: (key: string) => string | undefined;
  set: (key: string, value: string) => Promise<unknown>;
}

/** The workstation's settings, kept up to date. */
export function useSettings(): Settings {
  const { data } = useResource(() => call(api.GET("/api/config")), [], "config");
  return {
    get: (key) => data?.find((setting) => setting.key === key)?.value,
    set: (key, value) => api.PUT("/api/config/{key}", { params: { path: { key } }, body: { value } }),
  };
}
