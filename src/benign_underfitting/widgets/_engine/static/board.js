// The tour's grid of buttons. It stands in for mount.js, and contest.js is its rule.

const KEY = "Dashed rows are not yet seen. A coloured one lies on a weight that has moved.";
const listed = (items) => new Intl.ListFormat("en-GB").format(items.map(String));

function stepInWords({ pick, pushed }, t, grid, names) {
  const ones = grid.flatMap((row, i) => (row[pick] ? [i + 1] : []));
  const who =
    ones.length > 1
      ? `Examples ${listed(ones)} have a one there, which adds to their losses.`
      : ones.length
        ? `Example ${ones[0]} has a one there, which adds to its loss.`
        : "No example has a one there.";
  const push = pushed
    ? ` Example ${t} arrived with a loss, so the step also pushed back the weights that caused it.`
    : "";
  return `Step ${t} picked column ${names[pick]} and moved its weight. ${who}${push}`;
}

function verdict(guess, tallies, pick, names) {
  if (guess === pick) return "Right.";
  if (tallies[guess] < tallies[pick]) return `No: ${names[guess]} did not have the top tally.`;
  return `As good: ${names[guess]} tied for first, and the leftmost wins a tie.`;
}

// The Tab key stops at one button of a block, and the arrow keys reach the others.
function arrowsMoveWithin(rows) {
  const moves = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const stopAt = (stop) => rows.flat().forEach((one) => (one.tabIndex = one === stop ? 0 : -1));
  rows.forEach((row, r) =>
    row.forEach((button, c) => {
      button.onfocus = () => stopAt(button);
      button.onkeydown = (event) => {
        if (!moves[event.key]) return;
        event.preventDefault();
        rows[r + moves[event.key][0]]?.[c + moves[event.key][1]]?.focus();
      };
    }),
  );
  stopAt(rows[0][0]);
}

function mount(root, { title, board }, _, onDraw) {
  const { names, step, colors } = board;
  const columns = [...names];
  const button = (kind, onclick, ...children) =>
    Object.assign(html("button", { type: "button", class: kind }, ...children), { onclick });
  let [grid, frame, news] = [structuredClone(board.grid), 0, ""];
  const picks = () => runContest(grid, step).slice(1, frame + 1).map(({ pick }) => names[pick]);

  function change(edit) {
    const before = listed(picks());
    edit();
    const after = listed(picks());
    news = before === after ? "" : `The picks so far are now ${after}; they were ${before}.`;
    player.show();
  }

  function guess(column) {
    const [now, next] = runContest(grid, step).slice(frame);
    if (!next || now.tallies[column] < 0) return;
    news = verdict(column, now.tallies, next.pick, names);
    player.advance();
  }

  const cells = grid.map((row, r) =>
    row.map((_, c) => button("bu-bit", () => change(() => (grid[r][c] ^= 1)))),
  );
  const tallies = columns.map((_, c) => button("bu-tally", () => guess(c)));
  const heads = columns.map((name) => html("span", { class: "bu-head" }, name));
  const weights = columns.map(() => html("span", { class: "bu-weight", role: "img" }));
  const losses = grid.map(() => html("span", { class: "bu-loss" }));
  const reset = button("bu-reset", () => change(() => (grid = structuredClone(board.grid))), "Reset");
  const side = (words) => html("span", { class: "bu-side" }, words);
  const picture = html(
    "div",
    { class: "bu-plot bu-board", role: "group" },
    ...[side(""), ...heads, html("span", { class: "bu-title" }, "loss")],
    ...cells.flatMap((row, r) => [side(`ex. ${r + 1}`), ...row, losses[r]]),
    ...[side("tally"), ...tallies, html("span")],
    ...[side("weight"), ...weights, reset],
  );
  picture.style.setProperty("--columns", columns.length);
  for (const [name, color] of Object.entries(colors)) {
    picture.style.setProperty(`--light-${name}`, color);
    picture.style.setProperty(`--dark-${name}`, onDark(color));
  }
  const key = html("div", { class: "bu-key" }, KEY);
  const caption = html("div", { class: "bu-caption", "aria-live": "polite" });
  const player = makePlayer(draw, 2500);

  function draw(place) {
    frame = place.frame;
    const state = runContest(grid, step)[frame];
    const ended = frame === grid.length;
    grid.forEach((row, r) => {
      const [seen, loss] = [r < frame, penalty(row, state.weights)];
      row.forEach((bit, c) => {
        const counts = Boolean(bit) && Math.abs(state.weights[c]) > 1e-12;
        const label = `example ${r + 1}, column ${names[c]}: ${bit}`;
        const marks = { "data-bit": bit, "data-seen": seen, "data-counts": counts };
        fill(cells[r][c], { "aria-label": label, ...marks }, []).textContent = bit;
      });
      fill(losses[r], { "data-seen": seen, style: `--size: ${loss}` }, []);
      losses[r].textContent = loss < 1e-12 ? "0" : loss.toFixed(loss < 0.01 ? 3 : 2);
    });
    columns.forEach((name, c) => {
      const [used, weight] = [state.tallies[c] < 0, state.weights[c]];
      const label = used ? `column ${name} is used` : `guess ${name}, tally ${state.tallies[c]}`;
      fill(tallies[c], { "aria-label": label, "aria-disabled": used || ended }, []);
      tallies[c].textContent = used ? "–" : state.tallies[c];
      heads[c].dataset.picked = c === state.pick;
      const words = `weight ${name}: ${weight.toFixed(2)}`;
      fill(weights[c], { "aria-label": words, title: words, style: `--size: ${weight / step}` }, []);
    });
    const story = frame
      ? stepInWords(state, frame, grid, names)
      : "All weights and tallies start at 0.";
    const prompt = html("b", {}, ended ? "" : "Which column is next? Press its tally.");
    caption.replaceChildren(html("b", {}, news), ` ${story} `, prompt);
    news = "";
    onDraw?.({ ...place, grid });
  }

  arrowsMoveWithin(cells);
  arrowsMoveWithin([tallies]);
  fill(root, { role: "group", "aria-label": title }, [player.element, key, picture, caption]);
  keepKeys(root);
  return {
    setControls() {},
    show(scene, place) {
      grid = place?.grid ?? grid;
      picture.setAttribute("aria-label", scene.description);
      player.load(scene, place);
    },
  };
}
