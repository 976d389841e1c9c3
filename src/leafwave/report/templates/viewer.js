const element = (id) => document.getElementById(id);
const scenes = JSON.parse(element("views").textContent);
const sides = ["left", "right"];
const zoom = element("zoom");
// The point of the picture at the pane's centre, in shares of the pane.
const centre = { x: 0.5, y: 0.5 };
// What the reader last asked for, by key: images differ in their levels and methods.
const wanted = history.state ?? { image: 0, left: "sdl", right: "svm" };

// Fills a menu, and returns the item that is wanted, or else the one at `fallback`.
function choose(id, items, fallback) {
  const item = items.find(({ key }) => key === wanted[id]) ?? items.at(fallback);
  element(id).replaceChildren(...items.map(({ key, label }) => new Option(label, key)));
  element(id).selectedIndex = items.indexOf(item);
  return item;
}

function show() {
  const scene = scenes[wanted.image] ?? scenes[0];
  element("image").selectedIndex = scenes.indexOf(scene);
  element("about").textContent = `${scene.group}: ${scene.label}. ${scene.note}`;
  const choices = [scene.original, ...choose("sigma", scene.levels, -1).choices];
  for (const [side, fallback] of [["left", 1], ["right", -1]]) {
    const choice = choose(side, choices, fallback);
    Object.assign(element(`${side}-picture`), { src: choice.src, alt: `${scene.label}: ${choice.label}` });
    element(`${side}-scores`).textContent = choice.scores;
  }
}

// Moves the pictures by shares of the pane, and zooms them by a factor.
function move(across, down, factor = 1) {
  zoom.valueAsNumber *= factor;
  const scale = zoom.valueAsNumber;
  const shifts = [["x", across], ["y", down]].map(([axis, share]) => {
    centre[axis] = Math.min(Math.max(centre[axis] - share / scale, 0.5 / scale), 1 - 0.5 / scale);
    return `${100 * (0.5 - centre[axis] * scale)}%`;
  });
  for (const side of sides) {
    const picture = element(`${side}-picture`);
    picture.style.transform = `translate(${shifts.join()}) scale(${scale})`;
    picture.parentElement.classList.toggle("zoomed", scale > 1);
  }
}

const KEYS = {
  ArrowLeft: [0.1, 0], ArrowRight: [-0.1, 0], ArrowUp: [0, 0.1], ArrowDown: [0, -0.1],
  "+": [0, 0, 1.25], "=": [0, 0, 1.25], "-": [0, 0, 0.8], 0: [0, 0, 0],
};

for (const pane of document.querySelectorAll(".pane")) {
  const fingers = new Map();
  const spread = () => {
    const [first, second] = fingers.values();
    return second ? Math.hypot(first.x - second.x, first.y - second.y) || 1 : 1;
  };
  pane.addEventListener("pointerdown", (event) => {
    pane.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
  });
  pane.addEventListener("pointermove", (event) => {
    const last = fingers.get(event.pointerId);
    if (!last) return;
    const before = spread();
    fingers.set(event.pointerId, event);
    const size = pane.clientWidth * fingers.size;
    move((event.x - last.x) / size, (event.y - last.y) / size, spread() / before);
  });
  for (const end of ["pointerup", "pointercancel"]) {
    pane.addEventListener(end, (event) => fingers.delete(event.pointerId));
  }
  // A pinch on a trackpad arrives as the wheel with Ctrl, in small steps.
  pane.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    move(0, 0, Math.exp(-Math.min(Math.max(event.deltaY, -20), 20) / 100));
  });
  pane.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(...KEYS[event.key]);
  });
}
zoom.addEventListener("input", () => move(0, 0));

const remember = () => history.replaceState(wanted, "");
for (const id of ["image", "sigma", ...sides]) {
  element(id).addEventListener("change", ({ target }) => {
    wanted[id] = id === "image" ? target.selectedIndex : target.value;
    remember();
    show();
  });
}
addEventListener("hashchange", remember);

for (const { group, label } of scenes) {
  const menu = element("image");
  if (menu.lastChild?.label !== group) menu.append(Object.assign(document.createElement("optgroup"), { label: group }));
  menu.lastChild.append(new Option(label));
}
show();
