// Shares the keyboard between the slides and a widget that has the focus.

(() => {
  // A clicker may send arrows, so a widget gets them only from someone who came by Tab.
  let cameByPointer = false;

  function isForWidget({ key, target }) {
    if (key === "Tab" || key === "Shift") return true;
    if (key === " " || key === "Enter") return target.matches("button, select, [type=checkbox]");
    return /^(Arrow.*|Home|End)$/.test(key) && !cameByPointer;
  }

  // reveal.js ignores every key while an input has the focus.
  function leaveWidget() {
    if (document.activeElement.closest(".bu-widget")) document.activeElement.blur();
    cameByPointer = false;
  }

  function route(event) {
    if (event.key === "Tab") cameByPointer = false;
    if (!event.target.closest(".bu-widget") || isForWidget(event)) return;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    leaveWidget();
    // The widget would act on these, and hide them from reveal.js.
    if (/^(Arrow.*|Page.*|Home|End| )$/.test(event.key)) {
      event.preventDefault();
      event.stopPropagation();
      Reveal.triggerKey(event.keyCode);
    }
  }

  addEventListener("keydown", route, { capture: true });
  addEventListener("pointerdown", () => (cameByPointer = true), { capture: true });
  addEventListener("slidechanged", leaveWidget);
})();
