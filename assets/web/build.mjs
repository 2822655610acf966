// Builds the web UI into assets/dist. The same sources always give the same bytes.
import { createHash } from "node:crypto";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import * as esbuild from "esbuild";

const web = import.meta.dirname;
const dist = join(web, "../dist");

/** Safari 16.4 is the first with web push and constructed style sheets. */
const target = ["safari16.4", "chrome111", "firefox121"];

/**
 * Turns a style sheet that a module imports into a script that adopts it. esbuild would
 * otherwise put every screen's styles into the first load, and the CSP refuses style tags.
 * @type {esbuild.Plugin}
 */
const adoptStyles = {
  name: "adopt-styles",
  setup(build) {
    build.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await esbuild.build({
        entryPoints: [path],
        bundle: true,
        minify: true,
        write: false,
        target,
      });
      const css = JSON.stringify(outputFiles[0]?.text);
      return {
        loader: "js",
        contents: `const sheet = new CSSStyleSheet(); sheet.replaceSync(${css}); document.adoptedStyleSheets.push(sheet);`,
      };
    });
  },
};

/** @satisfies {esbuild.BuildOptions} */
const common = {
  absWorkingDir: web,
  outdir: dist,
  entryNames: "[name]-[hash]",
  chunkNames: "[name]-[hash]",
  bundle: true,
  minify: true,
  charset: "utf8",
  metafile: true,
  target,
};

await rm(dist, { recursive: true, force: true });
const [scripts, styles, early] = await Promise.all([
  esbuild.build({ ...common, entryPoints: ["src/main.tsx"], format: "esm", splitting: true, plugins: [adoptStyles] }),
  esbuild.build({ ...common, entryPoints: ["src/styles/base.css"] }),
  esbuild.build({ ...common, entryPoints: ["src/early.ts"] }),
]);

/**
 * The script built from a source file, followed by those that it cannot run without.
 * @param {string} source
 */
function scriptsFor(source) {
  const { outputs } = scripts.metafile;
  const needed = new Set(Object.keys(outputs).filter((path) => outputs[path]?.entryPoint === source));
  for (const path of needed) {
    for (const imported of outputs[path]?.imports ?? []) {
      if (imported.kind === "import-statement") needed.add(imported.path);
    }
  }
  return [...needed].map((path) => basename(path));
}

const sheets = Object.keys(styles.metafile.outputs).map((path) => basename(path));
const [main, ...shared] = scriptsFor("src/main.tsx");
const forTab = scriptsFor("src/tab/TabScreen.tsx").filter((name) => !shared.includes(name));
const tags = [
  ...sheets.map((name) => `<link rel="stylesheet" href="${name}" />`),
  `<script type="module" src="${main}"></script>`,
  // Naming the entry's imports here saves a round trip.
  ...shared.map((name) => `<link rel="modulepreload" href="${name}" />`),
  // These do nothing until the page wants a tab.
  ...forTab.map((name) => `<link class="tab-script" href="${name}" />`),
  ...Object.keys(early.metafile.outputs).map(
    (path) => `<script async fetchpriority="high" src="${basename(path)}"></script>`,
  ),
];
const page = (await readFile(join(web, "index.html"), "utf8")).replace("<!-- bundles -->", tags.join("\n    "));
await writeFile(join(dist, "index.html"), page);
await cp(join(web, "manifest.webmanifest"), join(dist, "manifest.webmanifest"));
await cp(join(web, "../icons/web"), dist, { recursive: true });

const offline = ["src/main.tsx", "src/tab/TabScreen.tsx", "src/transcript/Request.tsx"];
await esbuild.build({
  ...common,
  entryPoints: ["worker/sw.ts"],
  // The browser finds a new version by fetching the same name again.
  entryNames: "[name]",
  define: {
    VERSION: JSON.stringify(createHash("sha256").update(page).digest("hex").slice(0, 16)),
    FIRST_FILES: JSON.stringify([...new Set(["./", "icon.svg", ...sheets, ...offline.flatMap(scriptsFor)])]),
  },
});
