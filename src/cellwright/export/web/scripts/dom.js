// The page's elements. Text only ever reaches them as text, never as markup.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id Of an input, a select or a button. */
export const control = (id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 */
export function made(tag, text) {
  const it = document.createElement(tag);
  it.textContent = text;
  return it;
}

/**
 * @param {string} text
 * @param {string} topic
 */
export function say(text, topic = "") {
  setText("message", text);
  element("message").hidden = !text;
  element("message").dataset.topic = topic;
}

/** @param {string} [topic] With one, a message on anything else stays. */
export function unsay(topic) {
  if (!topic || element("message").dataset.topic === topic) say("");
}
