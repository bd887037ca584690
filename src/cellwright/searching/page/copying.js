// A click on a command copies it, here and on a census's page.
async function copy(code) {
  getSelection().selectAllChildren(code);
  const note = document.getElementById("copied");
  try {
    await navigator.clipboard.writeText(code.textContent);
    note.textContent = "Copied";
  } catch {
    note.textContent = "Selected, ready to copy";
  }
  note.hidden = false;
  setTimeout(() => {
    note.hidden = true;
  }, 1500);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("code")) copy(target.closest("code"));
});
document.addEventListener("keydown", ({ target, key }) => {
  if (key === "Enter" && target.matches("code")) copy(target);
});
