// The pages work without this. It lets Escape dismiss a definition, and unfolds tables for printing.
addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.body.classList.add("no-hints");
});
for (const type of ["mouseover", "focusin"]) {
  addEventListener(type, () => document.body.classList.remove("no-hints"));
}
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll("details:not(.switcher)")) folded.open = true;
});
