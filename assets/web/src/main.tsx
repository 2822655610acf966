import { render } from "preact";
import { startOutbox } from "./core/outbox";
import { startStream } from "./core/stream";
import { App, preloadWhenLive } from "./shell/App";
import { followBuild } from "./shell/build";
import { watchPairingLinks } from "./shell/pairing";
import { showWaitingCount } from "./shell/title";
import { followViewport } from "./shell/viewport";

watchPairingLinks();
startStream();
startOutbox();
followBuild();
followViewport();
showWaitingCount();
preloadWhenLive();
render(<App />, document.getElementById("app") as HTMLElement);
