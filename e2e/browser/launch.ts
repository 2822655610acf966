import { execSync } from "node:child_process";

/** The system's Chromium, since Playwright's own build is a download that CI cannot make. */
export const launchOptions = {
  executablePath:
    process.env.CHROMIUM ??
    execSync("command -v chromium || command -v chromium-browser || command -v google-chrome").toString().trim(),
  args: ["--disable-gpu", "--disable-quic"],
};
