import { expect, phoneScreen, send, test, visit } from "./fixtures.ts";

test("a home-screen app pairs by a code from the phone, and the desktop revokes it at once", async ({
  browser,
  desktop,
  phone,
}) => {
  await visit(phone, "#/pair");
  const code = await phone.locator(".pairing-code").innerText();
  const app = await browser.newPage(phoneScreen);
  await app.goto(new URL("/", phone.url()).href);
  await app.getByLabel("Pairing code").fill("AAAA-AAAA");
  await app.getByRole("button", { name: "Pair" }).tap();
  await expect(app.getByRole("alert")).toContainText("wrong");
  await app.getByLabel("Pairing code").fill(code.toLowerCase());
  await app.getByRole("button", { name: "Pair" }).tap();
  await expect(phone.getByRole("heading", { name: "is paired" })).toBeVisible();
  await expect(app.getByLabel("Pairing code")).toHaveCount(0);

  await visit(desktop, "#/devices");
  const revoke = desktop.getByRole("button", { name: /^Revoke ./ });
  await expect(revoke).toHaveCount(2);
  await revoke.last().click();
  await desktop.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(revoke).toHaveCount(1);
  await expect(app.getByLabel("Pairing code")).toBeVisible();
  await app.close();
});

test("a phone moves to another address in one tap, and stays one device", async ({ reins, phone }) => {
  await reins.run("config", "set", "publicUrl", `https://localhost:${new URL(phone.url()).port}`);
  await visit(phone, "#/devices");
  await phone.getByRole("button", { name: "Move to https://localhost" }).tap();
  await expect(phone).toHaveURL(/^https:\/\/localhost:\d+\/#\/$/);
  await visit(phone, "#/devices");
  await expect(phone.getByText("This device")).toBeVisible();
  await expect(phone.locator(".row", { hasText: "In use" })).toContainText("localhost");
  expect(await reins.json("devices", "list")).toHaveLength(1);
});

test("links to other workstations are shared by all devices, and are only ever https", async ({ desktop, phone }) => {
  await visit(phone, "#/devices");
  await visit(desktop, "#/devices");
  await desktop.getByRole("button", { name: "Add" }).click();
  const address = desktop.getByLabel("Its https address");
  await address.fill("javascript:alert(1)");
  await address.press("Enter");
  await expect(desktop.getByText("https address, such as")).toBeVisible();
  await address.fill("https://lab.example.com:7443");
  await address.press("Enter");
  const link = phone.getByRole("link", { name: "Open https://lab" });
  await expect(link).toHaveAttribute("href", "https://lab.example.com:7443/");
  await desktop.getByRole("button", { name: "Remove https://lab" }).click();
  await expect(link).toHaveCount(0);
});

test("the audit list says which device paired, approved and changed a level", async ({ reins, phone }) => {
  const tab = await reins.newTab();
  await visit(phone, `#/tabs/${tab}`);
  await send(phone, "run touch x");
  await phone.getByRole("button", { name: "Allow", exact: true }).tap();
  await reins.run("tab", "set", tab, "--level", "full");
  await visit(phone, "#/audit");
  const entry = (action: string) => phone.locator(".row", { hasText: action });
  await expect(entry("paired")).toContainText("Chrome on");
  await expect(entry("allowed a request")).toContainText(/touch x.*Chrome on/);
  await expect(entry("changed a level")).toContainText(/full.*Command line/i);
  expect(await reins.run("devices", "audit")).toMatch(/Chrome on.*allowed a request +touch x/);
});

test("pairing for use away from home explains the choices where there is no Tailscale", async ({ desktop }) => {
  await visit(desktop, "#/pair");
  await expect(desktop.getByAltText("QR code for pairing")).toBeVisible();
  await expect(desktop.getByText("Tailscale")).toBeHidden();
  await desktop.getByRole("switch", { name: "Use it away from home" }).click();
  await expect(desktop.locator(".notice.warn")).toContainText(/Tailscale.*publicUrl/s);
});
