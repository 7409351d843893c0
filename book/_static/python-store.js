// A reader's code, in the browser's storage and in a link. Later releases must still read
// both: docs/python-in-the-page.md describes the formats.

const store = (() => {
  const [VERSION, LONGEST_LINKED] = [1, 30_000];
  const key = (id) => `benign-underfitting:code:${id}`;
  const written = (code) => JSON.stringify({ version: VERSION, code });

  function read(text) {
    const { version, code } = JSON.parse(text);
    if (version > VERSION) throw new RangeError("it comes from a later edition of this book");
    if (version !== VERSION || typeof code !== "string") throw new SyntaxError();
    return code;
  }

  return {
    recall(id) {
      try {
        return read(localStorage.getItem(key(id)));
      } catch {
        return null; // Nothing is stored that we can read, or storage is blocked.
      }
    },
    // Forgets the code if it is null. Returns whether the browser allowed it.
    keep(id, code) {
      try {
        if (code === null) localStorage.removeItem(key(id));
        else localStorage.setItem(key(id), written(code));
        return true;
      } catch {
        return false;
      }
    },
    toLink(code) {
      const bytes = new TextEncoder().encode(written(code));
      if (bytes.length > LONGEST_LINKED) {
        throw new RangeError("This code is over 30 KB, too long for a link. Download it instead.");
      }
      const base64 = btoa(String.fromCharCode(...bytes));
      return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    },
    fromLink(payload) {
      try {
        const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
        const bytes = Uint8Array.from(binary, (one) => one.charCodeAt(0));
        return read(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
      } catch (error) {
        const why = error instanceof RangeError ? error.message : "it is damaged, or was cut short";
        throw new Error(`The code in this link cannot be shown: ${why}.`);
      }
    },
  };
})();
