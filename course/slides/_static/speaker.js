// Keeps the widgets on the projector in step with those in the speaker view.
//
// The speaker view is a pop-up with two previews, each a copy of this page in a frame.
// Pages opened from files share no storage or channel, but they can post messages.

(() => {
  const projector = /receiver/.test(location.search) ? parent.opener : null;
  const peers = new Set(projector ? [projector] : []);
  const widgets = () => [...document.querySelectorAll(".bu-widget")];
  const latest = []; // For each widget: its number, its state as JSON, and when it was moved.

  function share(move, except) {
    for (const peer of peers) if (peer !== except) peer.postMessage({ move }, "*");
  }

  addEventListener("bu-drawn", ({ target, detail }) => {
    const [number, state] = [widgets().indexOf(target), JSON.stringify(detail)];
    const before = latest[number];
    if (state === before?.state) return; // It was only resized, or has followed a peer.
    latest[number] = { number, state, time: before ? Date.now() : 0 };
    if (before) share(latest[number]);
  });

  // Of two moves that cross, the later wins in every window.
  function follow(move, source) {
    if (!latest[move.number] || move.time < latest[move.number].time) return;
    latest[move.number] = move;
    const detail = JSON.parse(move.state);
    widgets()[move.number].dispatchEvent(new CustomEvent("bu-show", { detail }));
    share(move, source);
  }

  addEventListener("message", ({ data, source }) => {
    if (data === "preview" && source.parent?.opener === window && !peers.has(source)) {
      peers.add(source);
      for (const move of latest) source.postMessage({ move }, "*");
    }
    if (data?.move && peers.has(source)) follow(data.move, source);
  });

  if (!projector) return;
  // It is repeated, because the projector forgets its previews when it is reloaded.
  const announce = () => projector.postMessage("preview", "*");
  addEventListener("load", () => (announce(), setInterval(announce, 1000)));
  // A clicker's start button sends F5, which would empty the pop-up.
  addEventListener("keydown", (event) => event.key === "F5" && event.preventDefault());
})();
