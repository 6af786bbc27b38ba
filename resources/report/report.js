"use strict";

// Figures sort largest first and names from A to Z. A second click reverses that. Empty cells stay last.
function sortBy(header) {
  const isFigure = header.classList.contains("figure");
  const before = header.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : isFigure;
  for (const other of header.parentElement.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const body = header.closest("table").tBodies[0];
  const cellOf = (row) => row.cells[header.cellIndex];
  const isEmpty = (row) => (isFigure ? !cellOf(row).dataset.value : cellOf(row).textContent === "–");
  const compare = (one, other) =>
    isFigure
      ? one.dataset.value - other.dataset.value
      : one.textContent.localeCompare(other.textContent, undefined, { numeric: true });
  const rows = [...body.rows];
  const filled = rows.filter((row) => !isEmpty(row));
  filled.sort((one, other) => (descending ? -1 : 1) * compare(cellOf(one), cellOf(other)));
  body.append(...filled, ...rows.filter(isEmpty));
}

function zoomTo(chosen) {
  const figureOf = (bar, name) => Number(bar.style.getPropertyValue(name));
  const holdsMiddleOf = (outer, inner) => {
    const middle = figureOf(inner, "--start") + figureOf(inner, "--width") / 2 - figureOf(outer, "--start");
    return middle >= 0 && middle <= figureOf(outer, "--width");
  };
  const bars = chosen.parentElement;
  bars.style.setProperty("--from", figureOf(chosen, "--start"));
  bars.style.setProperty("--span", figureOf(chosen, "--width"));
  for (const bar of bars.children) {
    const isAbove = figureOf(bar, "--row") < figureOf(chosen, "--row");
    bar.hidden = isAbove ? !holdsMiddleOf(bar, chosen) : !holdsMiddleOf(chosen, bar);
    bar.classList.toggle("chosen", bar === chosen);
  }

  const caption = bars.nextElementSibling;
  caption.textContent = chosen.title.split("\n").join(" · ") + " ";
  if (chosen.dataset.line) {
    const link = document.createElement("a");
    link.href = "#" + chosen.dataset.line;
    link.textContent = "Show the source";
    caption.append(link);
  }
}

document.addEventListener("click", (event) => {
  const header = event.target.closest("th");
  const bar = event.target.closest(".bars button");
  if (header) sortBy(header);
  if (bar) zoomTo(bar);
});
