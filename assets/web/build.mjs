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

/** Has V8 compile a script whole, on another thread as it arrives, and not a function at a time while the user waits. */
const banner = { js: "//# allFunctionsCalledOnLoad" };

/** @satisfies {esbuild.BuildOptions} */
const split = {
  ...common,
  entryPoints: ["src/main.tsx"],
  banner,
  format: "esm",
  splitting: true,
  plugins: [adoptStyles],
};

/** @param {string} text */
const hashOf = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);

// Browsers keep a script by its name for good, so one that moves into the page, or out of it, needs a new name.
let { metafile } = await esbuild.build({ ...split, write: false });
const inPage = scriptsFor("src/main.tsx").flatMap((name) =>
  Object.keys(metafile.outputs[`../dist/${name}`]?.inputs ?? {}),
);
await rm(dist, { recursive: true, force: true });
({ metafile } = await esbuild.build({ ...split, footer: { js: `//${hashOf(inPage.sort().join())}` } }));

/**
 * The script built from a source file, followed by those that it cannot run without.
 * @param {string} source
 */
function scriptsFor(source) {
  const { outputs } = metafile;
  const needed = new Set(Object.keys(outputs).filter((path) => outputs[path]?.entryPoint === source));
  for (const path of needed) {
    for (const imported of outputs[path]?.imports ?? []) {
      if (imported.kind === "import-statement") needed.add(imported.path);
    }
  }
  return [...needed].map((path) => basename(path));
}

/** @param {esbuild.BuildOptions} options */
async function textOf(options) {
  const { outputFiles } = await esbuild.build({ ...common, ...options, write: false });
  return outputFiles[0]?.text.trim();
}

/**
 * Joins the first screen's scripts into one, to stand in the page itself: they then arrive while the browser is still
 * starting, and a phone that has only accepted the certificate's warning caches no files anyway. Later screens
 * import the shared ones by name, so each becomes a few lines that hand on what the page holds.
 * @param {string[]} names
 */
async function takeIntoPage([main = "", ...shared]) {
  const imports = shared.map((name, index) => `import * as m${index} from "./${name}";`);
  const held = shared.map((name, index) => `"${name}": m${index}`);
  const script = await textOf({
    stdin: { contents: `${imports.join("")} import "./${main}"; globalThis.inPage = {${held}};`, resolveDir: dist },
    format: "esm",
    plugins: [
      {
        name: "leave-later-screens",
        setup: (build) =>
          build.onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : null)),
      },
    ],
  });
  await rm(join(dist, main));
  for (const name of shared) {
    const { exports = [] } = metafile.outputs[`../dist/${name}`] ?? {};
    // Some of the minified names are reserved words.
    const taken = exports.map((key) => `${key}:_${key}`);
    const given = exports.map((key) => `_${key} as ${key}`);
    await writeFile(join(dist, name), `const{${taken}}=inPage["${name}"];export{${given}};\n`);
  }
  return script;
}

const forTab = new Set(["src/tab/TabScreen.tsx", "src/transcript/Transcript.tsx"].flatMap(scriptsFor));
const tags = [
  // These do nothing until the page wants a tab.
  ...[...forTab].map((name) => `<link class="tab-script" href="${name}" />`),
  `<script>${await textOf({ entryPoints: ["src/early.ts"] })}</script>`,
  `<style>${await textOf({ entryPoints: ["src/styles/base.css"] })}</style>`,
  `<script type="module">${await takeIntoPage(scriptsFor("src/main.tsx"))}</script>`,
];
const page = (await readFile(join(web, "index.html"), "utf8")).replace("<!-- bundles -->", () => tags.join("\n    "));
await writeFile(join(dist, "index.html"), page);
await cp(join(web, "manifest.webmanifest"), join(dist, "manifest.webmanifest"));
await cp(join(web, "../icons/web"), dist, { recursive: true });

await esbuild.build({
  ...common,
  entryPoints: ["worker/sw.ts"],
  // The browser finds a new version by fetching the same name again.
  entryNames: "[name]",
  define: {
    VERSION: JSON.stringify(hashOf(page)),
    FIRST_FILES: JSON.stringify([
      ...new Set(["./", "icon.svg", ...forTab, ...scriptsFor("src/transcript/Request.tsx")]),
    ]),
  },
});
