// Puts editors in place of a page's starter code. _tools/runtime.py writes PYTHON.

function mountExercise(cell, exercise) {
  const box = makeBox(`your code for ${exercise.title}`, true);
  box.open({ ...exercise, file: exercise.id.replaceAll("-", "_") });
  // The editor is fetched only when it is wanted. A swap must not swallow a click.
  box.element.onpointerenter = (event) => event.pointerType === "mouse" && box.field.upgrade();
  for (const type of ["click", "keyup"]) box.element.addEventListener(type, box.field.upgrade);
  cell.replaceChildren(box.element);
}

function mountWorkbench(cell, experiments) {
  const box = makeBox("your experiment", false);
  const option = ({ id, title }) => make("option", { value: id }, title);
  const menu = make("select", { autocomplete: "off" }, ...experiments.map(option));
  const linked = option({ id: "", title: "Code from a link" });
  const warning = make("p", { className: "py-note", role: "alert" });
  const address = make("input", { readOnly: true, hidden: true, ariaLabel: "a link to your code" });

  // The address says what is open, so that Back and reloading work. Nothing is run.
  function openAddress(event) {
    const [, kind, value] = location.hash.match(/^#(code|experiment)=(.*)/s) ?? [];
    if (event && location.hash && !kind) return; // A link to a heading.
    let script = experiments.find(({ id }) => kind === "experiment" && id === value);
    warning.textContent = kind === "experiment" && !script ? "That experiment is not in this edition." : "";
    linked.remove();
    try {
      if (kind === "code") script = { id: `link/${value}`, code: store.fromLink(value) };
    } catch (error) {
      warning.textContent = error.message;
    }
    if (kind === "code" && script) {
      warning.textContent = "This code came with the link, and has not been run. Read it before you run it.";
      menu.prepend(linked);
    }
    script ??= experiments[0];
    menu.value = experiments.includes(script) ? script.id : "";
    address.hidden = true;
    const file = `experiment_${menu.value || "from_a_link"}`.replaceAll("-", "_");
    box.open({ code: script.code, id: `workbench/${script.id}`, file });
    if (kind && !event && !history.state?.landmark) cell.scrollIntoView({ behavior: "instant" });
  }

  async function share() {
    try {
      address.value = new URL(`#code=${store.toLink(box.field.get())}`, location).href;
    } catch (error) {
      return box.say(error.message);
    }
    address.hidden = false;
    address.select();
    box.say("Copy this link. It holds the code itself.");
    await navigator.clipboard?.writeText(address.value).then(() => box.say("Link copied."), () => {});
  }

  menu.onchange = () => (location.hash = `experiment=${menu.value}`);
  addEventListener("hashchange", openAddress);
  box.buttons.append(box.button("Share", share));
  box.buttons.after(address);
  box.element.prepend(make("label", {}, "Start from", menu), warning);
  cell.replaceChildren(box.element);
  openAddress();
  box.field.upgrade();
}

document.addEventListener("DOMContentLoaded", () => {
  const cells = document.querySelectorAll(".cell.tag_starter");
  if (PYTHON.experiments) mountWorkbench(cells[0], PYTHON.experiments);
  PYTHON.exercises?.forEach((exercise, i) => mountExercise(cells[i], exercise));
});
