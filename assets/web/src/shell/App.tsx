import { useErrorBoundary } from "preact/hooks";
import { route } from "../core/route";
import { Home } from "../home/Home";
import { Sidebar } from "../home/Sidebar";
import { afterPaint, Button, Empty, errorText, Loading, lazy, live, token, wide } from "../kit";
import { screens, tabScreens } from "../screens";
import { Overlays } from "../ui/dialogs";
import { Banners } from "./Banners";
import { redeeming } from "./pairing";
import { SignIn } from "./SignIn";
import { fetchTabScripts } from "./tabScripts";

const TabScreen = lazy(() => {
  fetchTabScripts();
  return import("../tab/TabScreen");
});

function CurrentScreen() {
  const [error] = useErrorBoundary();
  const { path, query } = route.value;
  const [first, ...rest] = path;
  if (error) {
    return (
      <Empty icon="alert" title="This screen failed">
        <p>{errorText(error)}</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
  if (first === "tabs" && rest[0])
    return <TabScreen id={rest[0]} screens={tabScreens} rest={rest.slice(1)} query={query} />;
  const View = screens.find((screen) => screen.path === first)?.View;
  return View ? <View rest={rest} query={query} /> : <Home />;
}

/** Fetches what the user will want next, once the first screen has all it needs. */
export function preloadWhenLive() {
  let started = false;
  live.subscribe(async (connected) => {
    if (!connected || started) return;
    started = true;
    await new Promise<void>(afterPaint);
    await TabScreen.preload();
    // If this fails, the next start tries again.
    await import("./install").then(({ installWorker }) => installWorker()).catch(() => {});
  });
}

function Workspace() {
  const [first, second] = route.value.path;
  return (
    <>
      <Banners />
      <div class="panes">
        {wide.value && <Sidebar />}
        <main class="screen">
          <CurrentScreen key={first === "tabs" ? second : first} />
        </main>
      </div>
    </>
  );
}

export function App() {
  return (
    <>
      {redeeming.value ? <Loading /> : token.value ? <Workspace /> : <SignIn />}
      <Overlays />
    </>
  );
}
