// Steps through a sentence, and draws each word's candidates. A tree is [label, word, ...children].
{
  const { paths, trials } = JSON.parse(document.getElementById("steps").textContent);
  const [BELOW, ABOVE] = [0, 1];
  const byId = (id) => document.getElementById(id);
  const here = { trial: 0, word: 0 };

  const element = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  };
  const shape = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };

  const grow = ([label, word, ...children], role = "") => ({ label, word, role, children: children.map((each) => grow(each, role)) });
  const preorder = (node) => [node, ...node.children.flatMap(preorder)];
  const bracketed = ({ label, word, children }) =>
    children.length ? `(${label} ${children.map(bracketed).join(" ")})` : word ? `(${label} ${word})` : label;

  // An incremental tree is one unbroken run of the whole tree's nodes, in preorder.
  function context(tree, [root, last]) {
    const nodes = preorder(grow(tree));
    const kept = new Set(nodes.slice(0, last + 1));
    for (const node of kept) node.children = node.children.filter((child) => kept.has(child));
    return nodes[root];
  }

  function join(old, [kind, nested], depth, word) {
    const path = grow(nested, "path");
    Object.assign(preorder(path).at(-1), { role: "foot", word });
    if (!old) return path;
    let node = kind === ABOVE ? path : old;
    if (kind === BELOW) {
      for (let level = 0; level < depth; level++) node = node.children.at(-1);
      node.role = "anchor";
      node.children.push(...path.children);
      return old;
    }
    while (node.children.length) node = node.children[0];
    Object.assign(node, old, { role: "anchor" });
    return path;
  }

  // Leaves stand side by side, and each phrase midway between its first child and its last. Lengths are in pixels.
  const [SIZE, LEVEL, HALF, DROP] = [12, 30, 8, 17];
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `bold ${SIZE}px system-ui, sans-serif`;
  const widthOf = (text) => ruler.measureText(text).width;

  function draw(tree) {
    const [edges, labels] = [[], []];
    let [right, bottom] = [2, 0];
    function place(node, y, room) {
      room = Math.max(room, widthOf(node.label), widthOf(node.word));
      const xs = node.children.map((child, at) => place(child, y + LEVEL, at ? 0 : room));
      const x = xs.length ? (xs[0] + xs.at(-1)) / 2 : (right += room + 8) - room / 2 - 4;
      node.children.forEach((child, at) => {
        const fresh = ["path", "foot"].includes(child.role) || node.role === "path";
        edges.push(shape("line", { x1: x, y1: y + HALF, x2: xs[at], y2: y + LEVEL - HALF, class: fresh ? "path" : "" }));
      });
      const width = widthOf(node.label) + 6;
      if (["anchor", "foot"].includes(node.role))
        labels.push(shape("rect", { x: x - width / 2, y: y - HALF, width, height: 2 * HALF, rx: 2, class: node.role }));
      labels.push(shape("text", { x, y: y + 4, class: node.role }, node.label));
      if (node.word) labels.push(shape("text", { x, y: y + 4 + DROP, class: "word" }, node.word));
      bottom = Math.max(bottom, y + DROP + HALF);
      return x;
    }
    place(tree, HALF + 2, 0);
    const [width, height] = [Math.ceil(right + 2), bottom + 2];
    const size = { width, height, viewBox: `0 0 ${width} ${height}`, "font-size": SIZE };
    return shape("svg", { class: "tree", role: "img", "aria-label": bracketed(tree), ...size }, ...edges, ...labels);
  }

  function card(trial, step, [path, depth, rank, probability, own, inGrammar, reading]) {
    const tags = [[reading, "different"], [own && "the item’s tree", ""], [!inGrammar && "not in the grammar", "flag"]];
    const caption = element("figcaption", "", element("b", "", `${rank}.`), ` ${probability} `);
    for (const [text, kind] of tags) if (text) caption.append(element("span", `tag ${kind}`, text), " ");
    return element("figure", "", caption, draw(join(context(trial.tree, step.context), paths[path], depth, step.word)));
  }

  function column(trial, text, at) {
    const tag = at === trial.critical ? "mark" : at === trial.disambiguating ? "u" : "span";
    const button = element("button", "", element(tag, "text", text));
    const step = trial.words[at];
    button.disabled = !step;
    if (!step) return button;
    const bar = element("span", "bar");
    bar.style.setProperty("--share", step.share);
    button.append(element("span", "", step.tag), ...(step.probability ? [bar, element("span", "", step.probability)] : []));
    button.append(element("span", "", `rank ${step.rank}`));
    button.addEventListener("click", () => showWord(at, true));
    return button;
  }

  function showWord(at, focus) {
    const trial = trials[here.trial];
    here.word = Math.max(0, Math.min(at, trial.words.length - 1));
    const step = trial.words[here.word];
    [...byId("strip").children].forEach((button, each) => {
      button.setAttribute("aria-pressed", each === here.word);
      button.tabIndex = each === here.word ? 0 : -1;
      if (focus && each === here.word) button.focus({ preventScroll: true });
    });
    const shown = step.candidates.length;
    const count = step.forest === 1 ? "The only candidate" : shown < step.forest ? `${shown} of the ${step.forest} candidates` : `All ${shown} candidates`;
    byId("status").replaceChildren(`${count} for “${step.word}”, as the base network ranks them `);
    if (trial.proposed) byId("status").append(element("span", "tag flag", "proposed"));
    const cards = step.candidates.map((each) => card(trial, step, each));
    byId("candidates").style.setProperty("--width", `${Math.max(...cards.map((each) => each.lastChild.getAttribute("width")))}px`);
    byId("candidates").replaceChildren(...cards);
  }

  function showTrial(at, focus) {
    here.trial = byId("trial").selectedIndex = Math.max(0, Math.min(at, trials.length - 1));
    const trial = trials[here.trial];
    const words = [...trial.words.map((step) => step.word), ...trial.rest];
    byId("strip").replaceChildren(...words.map((text, each) => column(trial, text, each)));
    showWord(trial.critical, focus);
  }

  for (const trial of trials) byId("trial").append(new Option(`${trial.name}: ${trial.sentence}`));
  byId("trial").addEventListener("change", (event) => showTrial(event.target.selectedIndex));
  byId("back").addEventListener("click", () => showWord(here.word - 1));
  byId("forward").addEventListener("click", () => showWord(here.word + 1));
  byId("stepper").addEventListener("keydown", (event) => {
    const move = {
      ArrowLeft: () => showWord(here.word - 1, true),
      ArrowRight: () => showWord(here.word + 1, true),
      Home: () => showWord(0, true),
      End: () => showWord(Infinity, true),
      ArrowUp: () => showTrial(here.trial - 1, true),
      ArrowDown: () => showTrial(here.trial + 1, true),
    }[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move();
  });
  showTrial(0);
}
