"use strict";
const CASES_A_PAGE = 48;
const byId = (id) => document.getElementById(id);
const cases = JSON.parse(byId("cases").textContent);
const searched = cases.map((c) => [c.id, c.text, c.reason, c.read].join("\n").toLowerCase());

// Users' words only ever become text nodes.
function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addCard(parent, c) {
  const card = add(parent, "article", { className: c.status });
  add(card, "h2", { textContent: c.id ?? "(no case number)" });
  add(card, "div", { className: "place", textContent: `${c.place} · ${c.status}` });
  const path = (name) => [...c.folder, name].map(encodeURIComponent).join("/");
  if (c.faces) {
    const pictures = add(card, "div", { className: "pictures" });
    for (const kind of ["sketch", "photo"]) {
      const href = path(`${kind}-1.png`);
      add(add(pictures, "a", { href }), "img", { loading: "lazy", src: href, alt: `Composite ${kind} for ${c.id}` });
    }
  }
  if (c.faces > 1) add(add(card, "p"), "a", { href: path("sheet.png"), textContent: `All ${c.faces} candidates` });
  for (const [key, label] of Object.entries({ reason: "", text: "", unread: "Not understood: ", read: "Read: ", notes: "" })) {
    if (c[key]) add(card, "p", { className: key, textContent: label + c[key] });
  }
}

function show(wanted) {
  const words = byId("search").value.trim().toLowerCase();
  const kind = byId("show").value;
  const found = cases.filter(
    (c, i) => (!kind || c.status === kind || (kind === "unread" && c.unread)) && searched[i].includes(words),
  );
  const pages = Math.max(1, Math.ceil(found.length / CASES_A_PAGE));
  const page = Math.min(Math.max(1, Math.floor(wanted) || 1), pages);
  const main = document.querySelector("main");
  main.replaceChildren();
  found.slice((page - 1) * CASES_A_PAGE, page * CASES_A_PAGE).forEach((c) => addCard(main, c));
  if (!found.length) add(main, "p", { textContent: "No case matches." });
  Object.assign(byId("page"), { value: page, max: pages });
  byId("found").textContent = `of ${pages} · ${found.length.toLocaleString("en")} found`;
  byId("previous").disabled = page === 1;
  byId("next").disabled = page === pages;
  // Back from a picture returns to the same place.
  history.replaceState(null, "", `#${new URLSearchParams({ search: byId("search").value, show: kind, page })}`);
}

function turn(page) {
  show(page);
  scrollTo(0, 0);
}

const saved = new URLSearchParams(location.hash.slice(1));
byId("search").value = saved.get("search") ?? "";
byId("show").value = saved.get("show") ?? "";
byId("search").oninput = byId("show").onchange = () => turn(1);
byId("page").onchange = () => turn(byId("page").valueAsNumber);
byId("previous").onclick = () => turn(byId("page").valueAsNumber - 1);
byId("next").onclick = () => turn(byId("page").valueAsNumber + 1);
show(Number(saved.get("page")));
