// The review desk. The server escapes a card's text, and the list's text is set as text.
const KEYS = {
  h: "hate", o: "offensive", f: "fine", u: "unsure", 1: "hate", 2: "offensive", 3: "fine", 4: "unsure",
  z: "undo", arrowleft: "before", arrowright: "after",
};
const RESEND_MS = 2000;

export default function ({ data, key, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".desk");
  const part = (selector) => root.querySelector(selector);
  // Streamlit may draw the component afresh, which must lose nothing that is not saved yet.
  const desks = (window.desks ??= {});
  const desk = (desks[key] ??= { id: String(Math.random()), step: 0, unsaved: [], undo: [], choices: {} });
  const isHeard = () => (data.heard[desk.id] ?? 0) >= desk.step;

  function takeIn() {
    desk.unsaved = desk.unsaved.filter(({ step }) => step > (data.heard[desk.id] ?? 0));
    const rearranged = desk.view !== data.view;
    if (rearranged || desk.masked !== data.masked) desk.cards = {};
    Object.assign(desk.cards, data.cards);
    Object.assign(desk.choices, data.choices);
    for (const { post, choice } of desk.unsaved) desk.choices[post] = choice;
    // While the browser is ahead of the server, the post on the screen stays.
    if (rearranged || isHeard()) Object.assign(desk, { at: data.at, onward: false });
    // Keys would otherwise go on typing into the menu that was just used.
    if (rearranged) part(".desk-post").focus({ preventScroll: true });
    Object.assign(desk, { view: data.view, masked: data.masked });
  }

  const isOnScreen = () => !desk.onward && desk.at in desk.cards;

  function send() {
    const { id, step, view, at, onward, unsaved } = desk;
    setTriggerValue("act", { id, step, view, at, onward, decisions: unsaved });
  }

  function turnTo(post, onward = false) {
    Object.assign(desk, { at: post, onward, step: desk.step + 1 });
    draw();
    send();
  }

  function record(post, choice) {
    desk.unsaved.push({ post, choice, step: desk.step + 1 });
    desk.choices[post] = choice;
  }

  function act(action) {
    if (action === "undo" && desk.undo.length) {
      const { post, choice } = desk.undo.pop();
      record(post, choice);
      turnTo(post);
    } else if (action === "undo" || !isOnScreen()) {
      return;
    } else if (action === "before" || action === "after") {
      if (desk.at === data.at && data[action] !== null) turnTo(data[action]);
    } else {
      desk.undo.push({ post: desk.at, choice: desk.choices[desk.at] ?? null });
      record(desk.at, action === "clear" ? null : action);
      if (action === "clear") return turnTo(desk.at);
      const known = desk.at === data.at || data.upcoming.includes(desk.at);
      const later = known ? data.upcoming.slice(data.upcoming.indexOf(desk.at) + 1) : [];
      const next = later.find((post) => desk.choices[post] === data.choices[post]);
      turnTo(next ?? desk.at, next === undefined);
    }
  }

  function draw() {
    const empty = desk.at === null ? "<p>No post fits this filter.</p>" : "";
    const card = isOnScreen() ? desk.cards[desk.at] : empty;
    if (card !== root.drawn) {
      part(".desk-card").innerHTML = root.drawn = card;
      part(".desk-card").scrollTop = 0;
    }
    const chosen = isOnScreen() ? desk.choices[desk.at] : null;
    for (const button of root.querySelectorAll(".desk-choices button")) {
      button.ariaPressed = String(button.dataset.choice === chosen);
      button.disabled = desk.at === null;
    }
    part("[data-move=undo]").disabled = !desk.undo.length;
    part("[data-move=clear]").hidden = !chosen;
    for (const way of ["before", "after"]) part(`[data-move=${way}]`).disabled = data[way] === null;
    for (const way of [0, 1]) part(`[data-page="${way}"]`).disabled = data.pages[way] === null;
    part(".desk-progress i").style.width = `${100 * data.done}%`;
    part(".desk-counts").innerHTML = data.progress;
    part(".desk-saving").textContent = desk.unsaved.length ? "Saving…" : desk.step ? "Saved" : "";
    part(".desk-range").textContent = data.range;
    drawRows();
  }

  // Rows are reused, so that one which is being clicked is not replaced under the pointer.
  function drawRows() {
    const list = part(".desk-rows");
    while (list.children.length > data.rows.length) list.lastChild.remove();
    while (list.children.length < data.rows.length) {
      list.insertAdjacentHTML("beforeend", '<button><b></b><span dir="auto"></span><em></em></button>');
    }
    data.rows.forEach(({ post, side, score, text }, place) => {
      const row = list.children[place];
      const [mark, words, tag] = row.children;
      row.dataset.post = post;
      row.ariaCurrent = String(post === desk.at);
      Object.assign(mark, { className: side, textContent: score });
      words.textContent = text;
      tag.textContent = desk.choices[post] ?? "";
      if (desk.choices[post]) tag.dataset.choice = desk.choices[post];
      else delete tag.dataset.choice;
    });
    const open = list.querySelector('[aria-current="true"]');
    const above = open && open.offsetTop - list.scrollTop;
    if (open && root.shown !== desk.at && (above < 0 || above > list.clientHeight - 2 * open.offsetHeight)) {
      list.scrollTop = open.offsetTop - open.offsetHeight;
    }
    root.shown = desk.at;
  }

  root.onclick = ({ target }) => {
    const asked = target.closest("button")?.dataset;
    if (asked?.post) turnTo(Number(asked.post));
    else if (asked?.page) turnTo(data.pages[asked.page]);
    else if (asked) act(asked.choice ?? asked.move);
  };

  function onKey(event) {
    const typing = event.target.closest?.("input, textarea, [role=listbox], [role=dialog], [role=radiogroup]");
    const action = KEYS[event.key?.toLowerCase()];
    if (!action || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(action);
  }

  desk.stop?.();
  const warn = (event) => desk.unsaved.length && event.preventDefault();
  const timer = setInterval(() => {
    if (isHeard()) return;
    if (desk.unsaved.length) part(".desk-saving").textContent = `Not saved yet: ${desk.unsaved.length}`;
    send();
  }, RESEND_MS);
  addEventListener("keydown", onKey);
  addEventListener("beforeunload", warn);
  desk.stop = () => {
    clearInterval(timer);
    removeEventListener("keydown", onKey);
    removeEventListener("beforeunload", warn);
  };
  takeIn();
  draw();
  return desk.stop;
}
