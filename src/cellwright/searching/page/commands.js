// A card's command names its scene by where the page is today, since folders get moved. On a web
// server, or where shells would disagree about the path, it keeps the one that needs no file.
const SPECIAL_IN_QUOTES = /["$`%!\\“”„\p{C}]/u;

function pathOf(link) {
  try {
    const path = decodeURIComponent(link.pathname).replace(/^\/(?=[A-Za-z]:\/)/, "");
    return link.host ? `//${link.host}${path}` : path;
  } catch {
    return null; // a folder's name is not UTF-8
  }
}

for (const card of document.querySelectorAll("article")) {
  const path = location.protocol === "file:" && pathOf(card.querySelector(".rank"));
  if (path && !SPECIAL_IN_QUOTES.test(path))
    card.querySelector("code").textContent = `cellwright view "${path}"`;
}
