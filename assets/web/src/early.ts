// Small enough to run while the main script is still on its way.
import { fetchTabScripts } from "./shell/tabScripts";

if (location.hash.startsWith("#/tabs/")) fetchTabScripts();
