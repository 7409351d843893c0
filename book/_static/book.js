// What book.css cannot do alone.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];

  // Only what scrolls sideways takes the focus, so that the arrow keys scroll it. Its
  // size is known only once it is typeset and unfolded.
  function focusWhatScrolls() {
    const boxes = "pre, p, div.math > mjx-container, .pst-scrollable-table-container";
    const observer = new ResizeObserver((entries) => {
      for (const box of entries.map(({ target }) => target.closest(boxes))) {
        if (!box) continue;
        const scrolls = getComputedStyle(box).overflowX === "auto";
        if (scrolls && box.scrollWidth > box.clientWidth) box.tabIndex = 0;
        else box.removeAttribute("tabindex");
      }
    });
    const parts = "pre, table, p:has(.math), p .math, div.math > mjx-container";
    all(`article :is(${parts})`).forEach((part) => observer.observe(part));
  }

  // A figure links to its picture. On a phone, enlarge it beside its caption instead.
  function enlargeFigures() {
    for (const link of all("figure > a.image-reference")) {
      link.addEventListener("click", (event) => {
        if (!matchMedia("(max-width: 576px)").matches) return;
        event.preventDefault();
        const tapped = event.offsetX / link.clientWidth;
        link.classList.toggle("enlarged");
        link.scrollLeft = tapped * (link.scrollWidth - link.clientWidth);
      });
    }
  }

  // The browser should save the notebook under the page's name, not show it as text.
  function nameDownload() {
    const name = `${DOCUMENTATION_OPTIONS.pagename.split("/").pop()}.ipynb`;
    all(".btn-download-notebook-button").forEach((link) => (link.download = name));
  }

  function closeDrawersOnChoice() {
    for (const drawer of all("dialog[id$=sidebar-modal]")) {
      drawer.addEventListener("click", (event) => event.target.closest("a") && drawer.close());
    }
  }

  // The header stays on the screen, so its button can be reached from any proof.
  function offerAllProofs() {
    const proofs = all("details.proof");
    if (!proofs.length) return;
    const button = Object.assign(document.createElement("button"), { className: "all-proofs" });
    const areOpen = () => proofs.every((proof) => proof.open);
    const name = () => (button.textContent = `${areOpen() ? "Close" : "Open"} all proofs`);
    button.onclick = () => {
      // What the reader is looking at stays where it is.
      const top = (element) => element?.getBoundingClientRect().top ?? 0;
      const outside = all("article section > *:not(section, span)");
      const mark = outside.find((one) => top(one) > button.getBoundingClientRect().bottom);
      const [before, open] = [top(mark), !areOpen()];
      proofs.forEach((proof) => (proof.open = open));
      scrollBy({ top: top(mark) - before, behavior: "instant" });
    };
    addEventListener("toggle", name, true);
    name();
    document.querySelector(".article-header-buttons").prepend(button);
  }

  // Paper is white, and cannot be unfolded. Hidden code stays hidden.
  function prepareForPrinting() {
    const { dataset } = document.documentElement;
    let undo = null;
    addEventListener("beforeprint", () => {
      if (undo) return;
      const [theme, shut] = [dataset.theme, all("details.fold:not([open])")];
      const set = (name, open) => {
        dataset.theme = name;
        shut.forEach((fold) => (fold.open = open));
      };
      set("light", true);
      undo = () => set(theme, false);
    });
    addEventListener("afterprint", () => {
      undo?.();
      undo = null;
    });
  }

  document.addEventListener("DOMContentLoaded", async () => {
    enlargeFigures();
    nameDownload();
    closeDrawersOnChoice();
    offerAllProofs();
    prepareForPrinting();
    await window.MathJax?.startup?.promise;
    focusWhatScrolls();
  });
})();
