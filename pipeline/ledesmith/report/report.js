function sortBy(heading) {
  const table = heading.closest("table"), column = heading.cellIndex;
  const falling = heading.getAttribute("aria-sort") !== "descending";
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", falling ? "descending" : "ascending");
  const order = (one, other) => {
    const [a, b] = [one.cells[column], other.cells[column]];
    if (column === 0) return a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    return Number(a.dataset.value ?? -1) - Number(b.dataset.value ?? -1);
  };
  // Each body is sorted alone, so that upper bounds stay apart.
  for (const body of table.tBodies) body.append(...[...body.rows].sort((a, b) => falling ? order(b, a) : order(a, b)));
}

function showCitations(link) {
  for (const old of document.querySelectorAll(".lit")) old.classList.remove("lit");
  const cited = link.dataset.cited.split(" ").map(id => document.getElementById(id));
  for (const sentence of cited) sentence.classList.add("lit");
  cited[0].scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", event => {
  const heading = event.target.closest("thead th:has(button)"), link = event.target.closest("a.cited");
  if (heading) sortBy(heading);
  if (link) {
    event.preventDefault();
    showCitations(link);
  }
});
