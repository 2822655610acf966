import { Icon, link, Menu, MenuItem } from "../kit";
import { screens } from "../screens";

/** The cog: every screen beyond the tabs. */
export function MainMenu() {
  return (
    <Menu id="cog" title="Menu" trigger={<Icon name="cog" />}>
      {screens.map(({ path, menu }) => menu && <MenuItem key={path} {...menu} href={link(path)} />)}
    </Menu>
  );
}

export function Brand() {
  return (
    <>
      <img src="icon.svg" alt="" width={26} height={26} />
      Reins
    </>
  );
}
