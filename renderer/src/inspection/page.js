// The chapters on the graph, and the page as a whole.
const COLUMN = Math.max(14, Math.min(34, Math.floor(900 / passes.length)));
const LEFT = 170, HEAD = 120;

const names = list => list.map(index => resources[index].name).join(", ");
const columnAt = pass => LEFT + pass * COLUMN;

// A chart with a column for each pass.
function chart(height, ...marks) {
  const heads = passes.map((pass, index) => [
    svg("line", { class: "rule", x1: columnAt(index), x2: columnAt(index), y1: HEAD, y2: HEAD + height }),
    svg("a", { href: `#pass-${index}` }, svg("title", {}, pass.view),
      svg("text", { transform: `translate(${columnAt(index + 0.6)} ${HEAD - 6}) rotate(-55)` }, pass.name)),
  ]);
  const size = { width: columnAt(passes.length) + 80, height: HEAD + height + 8 };
  return html("div", { class: "wide" }, svg("svg", size, heads, marks));
}

function graph() {
  const ROW = 15;
  const users = index => [...passes.keys()].filter(at => [...passes[at].reads, ...passes[at].writes].includes(index));
  const rows = [...resources.keys()].filter(index => passes.some(pass => pass.writes.includes(index)));
  rows.sort((a, b) => users(a)[0] - users(b)[0]);
  return chart(rows.length * ROW, rows.map((index, row) => {
    const y = HEAD + (row + 0.5) * ROW, used = users(index), { name, description } = resources[index];
    return [
      svg("text", { x: LEFT - 8, y: y + 4, "text-anchor": "end" }, name, svg("title", {}, description)),
      svg("line", { class: "life", x1: columnAt(used[0] + 0.5), x2: columnAt(used.at(-1) + 0.5), y1: y, y2: y }),
      used.map(at => passes[at].writes.includes(index)
        ? svg("rect", { class: "write", x: columnAt(at + 0.5) - 5, y: y - 5, width: 10, height: 10 })
        : svg("circle", { class: "read", cx: columnAt(at + 0.5), cy: y, r: 4 })),
    ];
  }));
}

function heap(size, index) {
  const HEIGHT = size < 2 ** 20 ? 120 : 380, tenants = resources.filter(({ place }) => place?.heap === index);
  const apart = sum(tenants.map(({ place }) => place.bytes[1] - place.bytes[0]));
  const heightOf = bytes => bytes / size * HEIGHT;
  const scale = [0, 0.25, 0.5, 0.75, 1].map(fraction =>
    svg("text", { x: LEFT - 8, y: HEAD + fraction * HEIGHT + 4, "text-anchor": "end" }, mib(fraction * size)));
  const blocks = tenants.map(({ name, description, place: { bytes, passes: life } }, turn) => {
    const box = {
      x: columnAt(life[0]), y: HEAD + heightOf(bytes[0]),
      width: (life[1] - life[0]) * COLUMN, height: Math.max(2, heightOf(bytes[1] - bytes[0])),
    };
    // A nested picture clips the label to its block.
    return svg("svg", box, svg("title", {}, `${name}: ${description}, ${mib(bytes[1] - bytes[0])} at ${bytes[0]}`),
      svg("rect", { class: "block", width: "100%", height: "100%", fill: `hsl(${turn * 137.5} 60% 55%)` }),
      box.height > 13 ? svg("text", { x: 4, y: 12 }, name) : []);
  });
  return [
    html("p", {}, `Heap ${index} holds ${counted(tenants.length, "resource")} in ${mib(size)}. Apart, they would take ${mib(apart)}.`),
    chart(HEIGHT, scale, blocks),
  ];
}

function barriers(title, list) {
  const side = ({ stages, access, layout }) =>
    [stages || "no stage", access || "no access", layout].filter(Boolean).map(text => html("div", {}, text));
  const span = (noun, [first, end]) => end === 1 ? "" : ` ${noun} ${first}${end - first > 1 ? `–${end - 1}` : ""}`;
  return folded(title, ["Resource", "Why", "After", "Before"], list.map(barrier => [
    resources[barrier.resource].name + span("mip", barrier.mips) + span("layer", barrier.layers),
    barrier.reason, side(barrier.from), side(barrier.to),
  ]));
}

function pass(own, index) {
  const work = [[own.draw_calls, "draw call"], [own.workgroups, "workgroup"], [own.triangles, "triangle"], [own.fragments, "fragment"]]
    .filter(([count]) => count);
  const facts = [`device ${ms(own.gpu_ms)}`, `recording ${ms(own.cpu_ms)}`, ...work.map(([count, noun]) => counted(count, noun))];
  return html("section", { id: `pass-${index}` },
    html("h3", {}, `${own.name} `, html("small", {}, [own.view, own.shader && `shader ${own.shader}`].filter(Boolean).join(" · "))),
    html("div", {}, facts.join(" · ")),
    html("small", {}, `Reads ${names(own.reads) || "nothing"}. Writes ${names(own.writes) || "nothing"}.`),
    html("div", {}, own.thumbnails.map(({ resource, uri }) => html("figure", {},
      html("img", { src: uri, alt: resources[resource].name }),
      html("figcaption", {}, `${resources[resource].name}: ${resources[resource].description}`)))),
    executables(own),
    barriers(counted(own.barriers.length, "barrier"), own.barriers),
    folded(counted(own.descriptors.length, "descriptor"), ["Set", "Binding", "Name", "Type", "Points to"],
      own.descriptors.map(({ set, binding, name, kind, resource }) =>
        [set, binding, name, kind, resource === null ? "" : `${resources[resource].name}: ${resources[resource].description}`])));
}

const allocations = frame.allocations.toSorted((a, b) => b.bytes - a.bytes);
const chapters = {
  "Largest costs": largestCosts(),
  Times: [
    html("p", {}, "This is one frame; lavis bench gives the noise. Click a heading to sort by it."),
    timeline(), times(),
  ],
  Views: views(),
  "Meshes and materials": [
    html("p", {}, "What survived culling, the costliest first. Fragments are counted before the depth test."),
    html("div", { class: "pair" }, ranking("meshes", "Mesh"), ranking("materials", "Material")),
  ],
  Graph: [
    html("p", {}, "A square is a write and a dot is a read. Resources that the frame only reads are left out."),
    graph(),
    frame.dropped_passes.length ? html("p", {}, `Dropped, since nothing uses what they write: ${frame.dropped_passes.join(", ")}.`) : [],
  ],
  Memory: [
    html("p", {}, "Offsets run down and passes run across. Blocks at one height share their bytes, each in its turn."),
    frame.heaps.map(heap),
    folded(`${counted(allocations.length, "allocation")} on the device, ${mib(sum(allocations.map(own => own.bytes)))}`,
      ["Name", "Size"], allocations.map(({ name, bytes }) => [name, number(mib(bytes))])),
  ],
  Passes: [passes.map(pass), html("section", {}, barriers("Barriers at the end of the frame", frame.exit_barriers))],
};

document.title = `${frame.scene}: a Lavis frame`;
document.body.append(...[
  html("h1", {}, frame.scene),
  html("p", {}, [
    frame.size.join("×"), `${passes.length} passes`, ms(sum(passes.map(own => own.gpu_ms))),
    counted(sum(passes.map(own => own.barriers.length)) + frame.exit_barriers.length, "barrier"),
    `${frame.device.name} (${frame.device.kind}), ${frame.device.driver}`,
  ].join(" · ")),
  html("nav", {}, Object.keys(chapters).map(title => html("a", { href: `#${title}` }, title))),
  Object.entries(chapters).map(([title, contents]) => [html("h2", { id: title }, title), contents]),
].flat(Infinity));
