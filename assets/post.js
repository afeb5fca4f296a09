// A post whose words can be struck out. The server escapes the post's text.
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".post-holder");
  const focused = holder.contains(document.activeElement) && document.activeElement.dataset.span;
  const scrolled = holder.firstElementChild?.scrollTop ?? 0;
  holder.innerHTML = data.post;
  holder.firstElementChild.scrollTop = scrolled;

  // The post is one stop for Tab, and arrow keys move within it.
  const words = [...holder.querySelectorAll("[data-span]")];
  let current = words.find((word) => word.dataset.span === focused) ?? words[0];
  if (!current) return;
  const choose = (word) => {
    current.removeAttribute("tabindex");
    current = word;
    current.tabIndex = 0;
    current.focus();
  };
  current.tabIndex = 0;
  if (focused) current.focus({ preventScroll: true });

  // It sends every struck word, so that no click is lost while the server is busy.
  const toggle = () => {
    current.ariaPressed = current.ariaPressed !== "true";
    const struck = words.filter((word) => word.ariaPressed === "true");
    setTriggerValue("struck", struck.map((word) => word.dataset.span.split(",").map(Number)));
  };

  holder.onclick = ({ target }) => {
    if (!target.dataset.span) return;
    choose(target);
    toggle();
  };
  holder.onkeydown = (event) => {
    const place = words.indexOf(current);
    const moves = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: words.length - 1 };
    if (event.key === "Enter" || event.key === " ") toggle();
    else if (event.key in moves) choose(words[moves[event.key]] ?? current);
    else return;
    event.preventDefault();
  };
}
