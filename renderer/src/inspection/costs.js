// The chapters on what the frame costs.
const timed = sum(passes.map(own => own.gpu_ms));
const linkTo = own => `#pass-${passes.indexOf(own)}`;
const withCode = text => text.split(/(`--[a-z ]+`)/).map((part, turn) => turn % 2 ? html("code", {}, part.slice(1, -1)) : part);

function largestCosts() {
  if (!frame.largest_costs.length) return html("p", {}, "This device gave no times.");
  return html("ol", {}, frame.largest_costs.map(({ name, gpu_ms, fraction, why, settings }) => html("li", {},
    html("b", {}, name[0].toUpperCase() + name.slice(1)), `: ${ms(gpu_ms)}, ${(100 * fraction).toFixed(0)}% of the frame. `, withCode(why),
    html("div", {}, html("small", {}, "Settings: "), settings.map(key => [html("code", {}, key), " "])))));
}

// A row for each view, with its passes as long as they took.
function timeline() {
  const ROW = 22, WIDTH = 960, LEFT = 170, TOP = 18;
  if (!timed) return [];
  const rowOf = own => own.view.split("/").slice(0, 2).join("/"), rows = [...new Set(passes.map(rowOf))];
  const xOf = time => LEFT + time / timed * WIDTH, yOf = row => TOP + rows.indexOf(row) * ROW;
  let start = 0;
  const bars = passes.map((own, turn) => {
    const box = { x: xOf(start), y: yOf(rowOf(own)), width: Math.max(1, own.gpu_ms / timed * WIDTH), height: ROW - 2 };
    start += own.gpu_ms;
    return svg("a", { href: linkTo(own) }, svg("title", {}, `${own.view}: ${own.name}, ${ms(own.gpu_ms)}`), svg("svg", box,
      svg("rect", { class: "block", width: "100%", height: "100%", fill: `hsl(${turn * 137.5} 60% 55%)` }),
      box.width > 24 ? svg("text", { x: 3, y: 14 }, own.name) : []));
  });
  const ticks = [0, 0.25, 0.5, 0.75, 1].map(fraction => fraction * timed).map(time => [
    svg("line", { class: "rule", x1: xOf(time), x2: xOf(time), y1: TOP, y2: TOP + rows.length * ROW }),
    svg("text", { x: xOf(time), y: 11, "text-anchor": "end" }, `${time.toFixed(1)} ms`),
  ]);
  const labels = rows.map(row => svg("text", { x: LEFT - 8, y: yOf(row) + 14, "text-anchor": "end" }, row));
  return html("div", { id: "timeline", class: "wide" }, svg("svg", { width: LEFT + WIDTH + 2, height: TOP + rows.length * ROW }, ticks, labels, bars));
}

const WORK = {
  triangles: "Triangles in", triangles_out: "Triangles out", vertices: "Vertices", fragments: "Fragments", compute_invocations: "Compute",
};
const worst = (own, key) => own.executables.length ? Math.max(...own.executables.map(stage => stage[key] ?? 0)) : null;

function times() {
  const bytes = (title, key) => [title, own => own[key], own => number(own[key] ? mib(own[key]) : "")];
  const ofShaders = passes.some(own => own.executables.length) ? ["registers", "spills", "instructions"] : [];
  return sortable("times", passes, [
    ["#", own => passes.indexOf(own)], ["View", own => own.view], ["Pass", own => own.name, own => html("a", { href: linkTo(own) }, own.name)],
    ["Device", own => own.gpu_ms, own => number(ms(own.gpu_ms))],
    ...Object.entries(WORK).map(([key, title]) => [title, own => own[key] || null]),
    bytes("Attachments", "attachment_bytes"), bytes("Images", "image_bytes"),
    ...ofShaders.map(key => [key[0].toUpperCase() + key.slice(1), own => worst(own, key)]),
  ]);
}

function views() {
  const steps = ["tested", "after_lod", "after_frustum", "after_cone", "after_occlusion"];
  const culled = frame.views.flatMap(view => ["instances", "clusters"].filter(kind => view[kind].tested)
    .map(kind => [view.view, kind, ...steps.map(step => number(whole(view[kind][step])))]));
  const lit = frame.views.filter(view => view.max_lamps_per_pixel || view.rays)
    .map(view => [view.view, ...[view.lamps_per_pixel.toFixed(1), whole(view.max_lamps_per_pixel), whole(view.rays)].map(number)]);
  return [
    table(["View", "", "Tested", "After LOD", "After frustum", "After cone", "After occlusion"], culled),
    lit.length ? table(["View", "Lamps a pixel", "At most", "Rays"], lit) : [],
    html("p", {}, `The frame uploaded ${mib(frame.uploaded_bytes)}, built ${counted(frame.pipelines_built, "pipeline")} and made ${counted(frame.plans_made, "plan")}.`),
  ];
}

const ranking = (id, title) => frame[id].length ? sortable(id, frame[id], [
  [title, own => own.name], ["Triangles", own => own.triangles], ["Fragments", own => own.fragments],
  ["Fragments a pixel", own => own.fragments, own => number((own.fragments / frame.size[0] / frame.size[1]).toFixed(2))],
]) : [];

function executables(own) {
  return folded(counted(own.executables.length, "compiled stage"), ["Pipeline", "Stage", "Width", "Registers", "Spills", "Instructions", "All"],
    own.executables.map(stage => [
      stage.pipeline, stage.name, ...[stage.subgroup_size, stage.registers, stage.spills, stage.instructions].map(whole).map(number),
      stage.statistics.map(([name, value]) => `${name} ${value}`).join(", "),
    ]));
}
