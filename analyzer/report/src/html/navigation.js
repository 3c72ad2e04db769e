// Makes Back return the focus to the link that was followed. The page works without this script.
// `POLICY` in mod.rs holds its hash.

const links = [...document.querySelectorAll("a")];

addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (!link) return;
  history.replaceState(links.indexOf(link), "");
  // Older browsers do not open a closed file to reach a line in it.
  const destination = document.getElementById(link.getAttribute("href")?.slice(1) ?? "");
  destination?.closest("details")?.setAttribute("open", "");
});

addEventListener("popstate", ({ state }) => {
  // The browser moves the focus to the address's own target after this event.
  if (typeof state === "number") setTimeout(() => links[state]?.focus({ preventScroll: true }));
});
