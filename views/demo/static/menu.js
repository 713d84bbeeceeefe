// The language menu is a <details>, which works without this script. The script closes it as people expect of a menu.
const menu = document.querySelector(".languages");

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && menu.open) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

for (const type of ["pointerdown", "focusin"]) {
  addEventListener(type, (event) => {
    if (event.target.closest?.(".languages") !== menu && event.target !== window) menu.open = false;
  });
}
