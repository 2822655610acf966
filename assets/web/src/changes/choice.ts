import { useState } from "preact/hooks";

export interface Choice {
  paths: string[];
  has: (path: string) => boolean;
  set: (paths: string[], chosen: boolean) => void;
}

/** Which files an action applies to: all, until the user unticks some. */
export function useChoice(files: { path: string }[]): Choice {
  const [unticked, setUnticked] = useState(new Set<string>());
  const has = (path: string) => !unticked.has(path);
  function set(paths: string[], chosen: boolean) {
    const next = new Set(unticked);
    for (const path of paths) next[chosen ? "delete" : "add"](path);
    setUnticked(next);
  }
  return { paths: files.map(({ path }) => path).filter(has), has, set };
}
