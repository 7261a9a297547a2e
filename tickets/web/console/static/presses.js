// A decision opens the next ticket, with its buttons under the pointer. What is left of the press
// that decided must not decide that one too. This is loaded before any button is shown.
"use strict";

{
  const READING_MS = 1000;
  const SLIP_PX = 24;
  let arrivedBy, shownAt;
  function show(time) {
    arrivedBy = JSON.parse(sessionStorage.getItem("click"));
    shownAt = time;
  }
  show(Infinity);
  addEventListener("pageshow", () => show(Date.now()));
  // A question that is closed uncovers the buttons behind it.
  addEventListener("close", () => show(Date.now()), true);

  // The system counts a quick second click. A slow one is known by its place and its time.
  const repeated = ({ detail, clientX, clientY }) =>
    detail > 1 ||
    (arrivedBy &&
      Date.now() - shownAt < READING_MS &&
      Math.hypot(clientX - arrivedBy.x, clientY - arrivedBy.y) < SLIP_PX);

  document.addEventListener("click", (event) => {
    if (event.detail === 0) return; // It came from a key.
    if (event.target.closest("button")?.form && repeated(event)) event.preventDefault();
    sessionStorage.setItem("click", JSON.stringify({ x: event.clientX, y: event.clientY }));
  });

  document.addEventListener("keydown", (event) => {
    const newLine = event.target.matches("textarea") && !(event.ctrlKey || event.metaKey);
    if (event.repeat && event.key === "Enter" && !newLine) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  });
}
