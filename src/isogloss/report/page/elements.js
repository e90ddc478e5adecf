// The page's building blocks. Text is only ever set as text.
const byId = (id) => document.getElementById(id);
const widthOf = (id) => Math.max(byId(id).clientWidth, 260);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const note = (...sentences) => element("p", { className: "note" }, sentences.filter(Boolean).join(" "));
const nothing = (message) => element("p", { className: "empty" }, message);

/** `name` lets the keyboard's focus find the button again once its figure is redrawn. */
const button = (name, label, onclick, className = "") =>
  element("button", { type: "button", name, onclick, className }, label);

/** A button that chooses a region or topic, or lets go of it. */
function chooser(place, kind, index, label) {
  const isChosen = chosen[kind] === index;
  const node = button(`${place}-${index}`, element("bdi", {}, label), () => choose({ [kind]: isChosen ? 0 : index }));
  return Object.assign(node, { ariaPressed: String(isChosen) });
}

/** A drop-down list of [value, label] pairs. */
function picker(name, label, options, current, pick) {
  const entries = options.map(([value, text]) => new Option(text, value, false, value === current));
  const oninput = ({ target }) => pick(options[target.selectedIndex][0]);
  return options.length > 1 && element("select", { name, ariaLabel: label, oninput }, ...entries);
}

function numberCell(measure, found) {
  const parts = hasValue(found)
    ? [MEASURES[measure].format(found.value), element("small", {}, interval(measure, found))]
    : [element("span", { className: `state ${found.state}` }, STATES[found.state])];
  return element("td", { className: "n" }, ...parts);
}

/** `heads` holds titles, or [title, class] pairs. */
function table(heads, rows) {
  const head = heads.filter(Boolean).map((each) => {
    const [title, className = ""] = [each].flat();
    return element("th", { className, scope: "col" }, title);
  });
  const whole = element("table", {}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...rows));
  return element("div", { className: "scroll" }, whole);
}

const MOOD_HEADS = MOODS.map((mood) => [MEASURES[mood].name.split(" ")[0], "n"]);
const tableRow = (isChosen, ...cells) => element("tr", { className: isChosen ? "chosen" : "" }, ...cells);

const opened = new Set();

/** Return the first items and any that must stay, and a button that shows the rest. */
function firstFew(id, items, count, stays = () => false) {
  if (items.length <= count + 1) return [items, ""];
  const isOpen = opened.has(id);
  const toggle = () => {
    opened[isOpen ? "delete" : "add"](id);
    redrawOnly(id);
  };
  const shown = items.filter((item, i) => isOpen || i < count || stays(item));
  const more = button(`${id}-more`, isOpen ? "Show fewer" : `Show all ${items.length}`, toggle, "more");
  return [shown, element("p", { className: "note" }, !isOpen && `${shown.length} of ${items.length} shown. `, more)];
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
}

/** Fill a figure's box. `plot` is an SVG node, or a sentence that says why there is none. */
function showFigure(id, { title, subtitle, plot, key, tools = [], after = [] }) {
  const isDrawn = typeof plot !== "string";
  const save = button(
    `${id}-save`,
    "Save SVG",
    () => download(`${id}.svg`, "image/svg+xml", standalone(title, subtitle, plot, key)),
    "save",
  );
  save.ariaLabel = `Save SVG: ${title}`;
  if (isDrawn) d3.select(plot).attr("role", "img").attr("aria-label", `${title}. ${subtitle}`).classed("plot", true);
  const caption = element("div", {}, element("h3", {}, title), note(subtitle));
  const head = element(
    "div",
    { className: "caption" },
    caption,
    element("div", { className: "tools" }, ...tools, isDrawn && save),
  );
  byId(id).replaceChildren(head, ...(isDrawn ? [plot, key, ...after].filter(Boolean) : [nothing(plot)]));
}

/** A figure with its title and key, as a file that stands by itself. */
function standalone(title, subtitle, ...parts) {
  const file = d3.create("svg").attr("font-family", FONT).attr("color", INK).attr("fill", INK);
  const paper = file.append("rect").attr("fill", "#fff");
  const lines = [title, subtitle + (data.synthetic ? " · Synthetic data" : "")];
  lines.forEach((line, i) =>
    file
      .append("text")
      .attr("x", 12)
      .attr("y", 24 + 19 * i)
      .attr("font-size", i ? 12 : 15)
      .attr("font-weight", i ? 400 : 600)
      .text(line),
  );
  let [width, height] = [Math.max(textWidth(lines[0], 15, 600), textWidth(lines[1], 12)), 54];
  for (const part of parts.filter(Boolean)) {
    const copy = d3.select(part.cloneNode(true)).attr("x", 12).attr("y", height);
    copy.selectAll("[aria-label=tip]").remove();
    file.append(() => copy.node());
    width = Math.max(width, Number(copy.attr("width")));
    height += Number(copy.attr("height"));
  }
  for (const box of [file, paper]) box.attr("width", Math.ceil(width) + 24).attr("height", height + 12);
  return new XMLSerializer().serializeToString(file.node());
}
