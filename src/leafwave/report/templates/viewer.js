const element = (id) => document.getElementById(id);
const views = JSON.parse(element("views").textContent);
const sides = ["left", "right"];
// The point of the picture at the pane's centre, in shares of the pane.
const centre = { x: 0.5, y: 0.5 };

function fill(id, items, selected) {
  element(id).replaceChildren(...items.map((item) => new Option(item.label)));
  element(id).selectedIndex = selected;
}

function choices() {
  const view = views[element("image").selectedIndex];
  const original = { label: "Original", scores: "", src: view.clean };
  return [original, ...view.levels[element("sigma").selectedIndex].choices];
}

function show() {
  for (const side of sides) {
    const choice = choices()[element(side).selectedIndex];
    element(`${side}-picture`).src = choice.src;
    element(`${side}-scores`).textContent = choice.scores;
  }
}

function place() {
  const zoom = element("zoom").valueAsNumber;
  const shifts = ["x", "y"].map((axis) => {
    centre[axis] = Math.min(Math.max(centre[axis], 0.5 / zoom), 1 - 0.5 / zoom);
    return `${100 * (0.5 - centre[axis] * zoom)}%`;
  });
  for (const side of sides) {
    element(`${side}-picture`).style.transform = `translate(${shifts.join()}) scale(${zoom})`;
  }
}

for (const pane of document.querySelectorAll(".pane")) {
  pane.addEventListener("pointerdown", (event) => pane.setPointerCapture(event.pointerId));
  pane.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    const size = pane.clientWidth * element("zoom").valueAsNumber;
    centre.x -= event.movementX / size;
    centre.y -= event.movementY / size;
    place();
  });
  pane.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    element("zoom").valueAsNumber *= event.deltaY < 0 ? 1.2 : 1 / 1.2;
    place();
  });
}
for (const id of ["image", "sigma", ...sides]) element(id).addEventListener("change", show);
element("zoom").addEventListener("input", place);

fill("image", views, 0);
fill("sigma", views[0].levels, views[0].levels.length - 1);
fill("left", choices(), choices().length - 2);
fill("right", choices(), choices().length - 1);
show();
