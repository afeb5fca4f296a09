// What every page needs of the browser, set up once.
if (!window.framed) {
  window.framed = true;

  // Streamlit adds to the history for each choice that the server writes into the URL. Back would
  // then undo those, one at a time, and never leave the page.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) =>
    new URL(url, location).pathname === location.pathname
      ? history.replaceState(state, title, url)
      : push(state, title, url);

  // On a phone the menu covers the page, and Streamlit leaves it open after a choice.
  addEventListener("click", ({ target }) => {
    if (target.closest?.("[data-testid=stSidebarNavLink]")) {
      document.querySelector("[data-testid=stSidebarCollapseButton] button[aria-expanded=true]")?.click();
    }
  });

  // A box sends its text when it loses the focus, which a reload does not take from it.
  addEventListener("beforeunload", () => document.activeElement?.blur());
}
