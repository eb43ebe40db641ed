for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    const text = (row) => row.cells[column].textContent;
    const figure = (row) => parseFloat(text(row).replaceAll(",", ""));
    button.addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      for (const each of headings) each.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      // A cell without a figure goes last, either way.
      const order = (one, other) =>
        isNaN(figure(one)) - isNaN(figure(other)) ||
        sign * (figure(one) - figure(other) || text(one).localeCompare(text(other)));
      body.append(...[...body.rows].sort(order));
    });
  });
}
