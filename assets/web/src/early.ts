// Stands ahead of the main script, and runs while that is still on its way.
import { fetchTabScripts } from "./shell/tabScripts";

if (location.hash.startsWith("#/tabs/")) fetchTabScripts();
