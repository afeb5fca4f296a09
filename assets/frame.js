// What every page needs of the browser, set up once.
if (!window.framed) {
  window.framed = true;

  // Streamlit adds to the history for each choice that the server writes into the URL. Back would
  // then undo those, one at a time, and never leave the page. On a slow device it also writes the
  // next page's choices over those of the page that is being left.
  const push = history.pushState.bind(history);
  let clickedAt = location.href;
  addEventListener("click", () => (clickedAt = location.href), true);
  history.pushState = (state, title, url) => {
    if (new URL(url, location).pathname === location.pathname) return history.replaceState(state, title, url);
    if (new URL(clickedAt).pathname === location.pathname) history.replaceState(state, title, clickedAt);
    push(state, title, url);
  };

  // On a phone the menu covers the page, and Streamlit leaves it open after a choice. The
  // lesson's next step should be read from its top.
  addEventListener("click", ({ target }) => {
    if (target.closest?.("[data-testid=stSidebarNavLink]")) {
      document.querySelector("[data-testid=stSidebarCollapseButton] button[aria-expanded=true]")?.click();
    }
    if (target.closest?.(".st-key-next-step")) target.closest("[data-testid=stMain]").scrollTo(0, 0);
  });

  // A box sends its text when it loses the focus. A reload does not take that from it, and a
  // link that is followed at once drops what was about to be sent.
  const SENDING_MS = 200;
  let sentAt = 0;
  addEventListener("beforeunload", () => document.activeElement?.blur());
  addEventListener("focusout", ({ target }) => {
    if (target.matches("input, textarea")) sentAt = performance.now() + SENDING_MS;
  });
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]:not([download])");
    if (!link || !event.isTrusted || event.ctrlKey || event.metaKey || performance.now() > sentAt) return;
    event.preventDefault();
    event.stopPropagation();
    setTimeout(() => link.click(), SENDING_MS);
  }, true);
}
