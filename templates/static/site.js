// The pages work without this. Escape dismisses a definition, and tables unfold for printing.
addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.body.classList.add("no-hints");
});
for (const type of ["mouseover", "focusin"]) {
  addEventListener(type, () => document.body.classList.remove("no-hints"));
}
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll("details:not(.switcher)")) folded.open = true;
});

// Tables of games and teams get a filter box, and columns that sort.
{
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const numbers = (text) => (text.replace(/,(?=\d)/g, "").replaceAll("−", "-").match(/-?\d+(\.\d+)?/g) ?? []).map(Number);
  // A team's name can hold digits, so a forecast's figures are found by what stands beside them.
  const figure = (text, ...patterns) => Number(patterns.map((pattern) => text.match(pattern)?.[1]).find(Boolean));
  const sortKeys = {
    oldest: (text, place) => place,
    newest: (text, place) => -place,
    text: plain,
    number: (text) => numbers(text)[0] ?? NaN,
    forecast: (text) => figure(text, /(\d+)%/, / by <?([\d.]+)$/, /^Total ([\d.]+)/),
    score: (text) => {
      const [, first, second] = text.match(/^([\d.]+)–([\d.]+)/) ?? [];
      return first ? Math.abs(first - second) : figure(text, / by ([\d.]+)/);
    },
    record: (text) => {
      const counts = numbers(text);
      const games = counts.reduce((sum, count) => sum + count, 0);
      return (games + counts[0] - counts.at(-1)) / games;
    },
  };
  const collator = new Intl.Collator("en", { numeric: true });
  const tables = [...document.querySelectorAll(".listing:not(.brief) table")].map((table) => ({ table, rows: [...table.tBodies[0].rows] }));

  function makeSortable({ table, rows }) {
    const headings = [...table.querySelectorAll("th[data-sort]")];
    for (const heading of headings) {
      const kind = heading.dataset.sort;
      const button = document.createElement("button");
      button.append(...heading.childNodes);
      heading.append(button);
      if (kind === "oldest" || kind === "newest") heading.setAttribute("aria-sort", kind === "oldest" ? "ascending" : "descending");
      button.addEventListener("click", () => {
        const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        for (const other of headings) other.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        const keyed = rows.map((row, place) => [sortKeys[kind](row.cells[heading.cellIndex].textContent.trim(), place), row]);
        // Rows with nothing to sort by come last, either way.
        keyed.sort(([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || sign * (kind === "text" ? collator.compare(a, b) : a - b || 0));
        table.tBodies[0].replaceChildren();
        for (const [, row] of keyed) table.tBodies[0].append(row);
      });
    }
  }

  function addFilter() {
    const box = document.createElement("div");
    box.className = "filter";
    box.innerHTML = '<input type="search" aria-label="Filter the tables" placeholder="Filter by team, date or score"><output></output>';
    const [input, output] = box.children;
    const headingOf = (listing) => (listing.previousElementSibling?.matches("h2") ? listing.previousElementSibling : null);
    const first = tables[0].table.parentElement;
    (headingOf(first) ?? first).before(box);
    const texts = new Map();
    const textOf = (row) => texts.get(row) ?? texts.set(row, plain([...row.cells].map((cell) => cell.textContent).join(" "))).get(row);
    input.addEventListener("input", () => {
      const words = plain(input.value).replace(/(?<=\d)-(?=\d)/g, "–").split(/\s+/).filter(Boolean);
      let found = 0;
      for (const { table, rows } of tables) {
        for (const row of rows) row.hidden = !words.every((word) => textOf(row).includes(word));
        const shown = rows.filter((row) => !row.hidden).length;
        for (const part of [table.parentElement, headingOf(table.parentElement)]) if (part) part.hidden = !shown;
        found += shown;
      }
      output.value = words.length ? `${found.toLocaleString("en")} found` : "";
    });
  }

  tables.filter(({ rows }) => rows.length > 1).forEach(makeSortable);
  if (tables.reduce((sum, { rows }) => sum + rows.length, 0) > 10) addFilter();
}
