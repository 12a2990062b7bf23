// The page of `explain`. Its data is what --json prints.

const plan = data.blocker?.nearest ?? data;
// Where only a query is explained, there is no plan.
const {tree = [], steps = [], preferences = [], warnings = []} = plan;
const MOST_INDENT = 14;
const MOST_BREACHES = 30;
const VERDICTS = {
  cannot_start: ['cannot start', 'bad'], blocked: ['no plan', 'bad'], fallback: ['fallback', 'warn'],
  penalty: ['preferences', 'warn'], cost: ['cost', 'warn'], order: ['order only', 'accent'],
  better: ['better', 'good'], chosen: ['in the plan', 'good'], unknown: ['undecided', ''],
  result: ['a result', 'good'], no_result: ['not a result', 'bad'],
};

/** @param {string} verdict */
const verdictPill = verdict => el('span.pill.' + VERDICTS[verdict][1], VERDICTS[verdict][0]);
/** @param {{name: string, from: *, to: *}} change */
const changeText = change => `${change.name} ${valueText(change.from)} → ${valueText(change.to)}`;

function addSummary() {
  const [status, tone] = {
    optimal: ['optimal plan', 'good'], feasible: ['not proven best', 'warn'], no_plan: ['no plan', 'bad'],
    limit: ['stopped before any plan', 'warn'], result: ['has a result', 'good'], no_result: ['no result', 'bad'],
  }[data.status];
  const figures = (data.penalty ?? null) === null ? [] :
      [['steps', steps.length], ['fallback', data.fallback], ['penalty', data.penalty], ['cost', data.cost]];
  if (data.lower_bound && figures.length > 0) {
    const part = ['fallback', 'penalty'].find(key => data.lower_bound[key] < data[key]) ?? 'cost';
    figures.push([`lower bound on the ${part}`, data.lower_bound[part]]);
  }
  addHeader(data.text, [el('span.pill.' + tone, status)], figures);
  if (data.blocker) {
    const shown = data.blocker.nearest ? [data.blocker.nearest.reason + ' is shown below.'] : [];
    addCallout('blocker', 'bad', el('h2', data.blocker.reason), [...data.blocker.details, ...shown]);
  }
  if (data.why_not) {
    const {pattern, verdict, reason, details} = data.why_not;
    addCallout('why-not', 'accent', el('h2', 'Why not ', el('code', pattern), '? ', verdictPill(verdict)), [reason, ...details]);
  }
  const notes = [...data.notes.map(sentence), ...warnings.map(each => `${each.file}:${each.line}: ${each.message}`)];
  if (notes.length > 0) addCallout('notes', 'warn', null, notes);
}

/** Gives each node its parent, the index after its descendants, and what was broken there. Returns the steps' nodes. */
function linkTree() {
  const open = [];
  tree.forEach((node, index) => {
    while (open.length > node.depth) open.pop().end = index;
    Object.assign(node, {index, parent: open.at(-1), end: tree.length, breaches: [], isStep: node.method === undefined});
    open.push(node);
  });
  for (const node of tree) {
    // A task that ends by calling itself is a loop, and reads better without an indent for each turn.
    node.loops = node.parent?.task === node.task && node.parent.end === node.end;
    node.indent = node.parent ? node.parent.indent + (node.loops ? 0 : 1) : 0;
  }
  const stepNodes = tree.filter(node => node.isStep);
  for (const preference of preferences) {
    for (const breach of preference.breaches) {
      breach.place = tree[breach.node] ?? stepNodes[breach.last_change - 1] ?? tree[0];
      breach.place.breaches.push({preference, breach});
    }
  }
  return stepNodes;
}

/** Each variable or cell, with its first value and the steps that changed it. */
function cellHistories() {
  const cells = new Map(data.state.map(({name, value}) => [name, {name, first: value, changes: []}]));
  steps.forEach((step, at) => {
    for (const {name, from, to} of step.changes) {
      if (!cells.has(name)) cells.set(name, {name, first: from, changes: []});
      cells.get(name).changes.push({step: at + 1, from, to});
    }
  });
  return [...cells.values()];
}

const stepNodes = linkTree();
const cells = cellHistories();
let selected = tree[0];
const stepsDone = () => selected ? selected.steps_before + (selected.isStep ? 1 : 0) : 0;

// The decomposition

/** The method and its picks, without what the task's own text says. @param {object} node */
function methodRemark(node) {
  const name = node.method.startsWith(node.task + '.') ? node.method.slice(node.task.length + 1) : node.method;
  const picks = Object.entries(node.picks).map(([pick, value]) => `${pick} = ${valueText(value)}`);
  return [...node.method === node.task ? [] : ['by ' + name], ...picks].join(', ');
}

const treeList = new List(node => {
  const twisty = control('button.twisty', {ariaExpanded: !node.folded, ariaLabel: node.text, tabIndex: -1}, node.folded ? '▸' : '▾');
  twisty.onclick = event => { event.stopPropagation(); fold(node, !node.folded); };
  const remark = node.isStep ? steps[node.steps_before].changes.slice(0, 8).map(changeText).join(', ') :
                               methodRemark(node);
  const row = el('div.row',
                 node.indent > MOST_INDENT && el('span.number', `[${node.depth}]`),
                 node.isStep ? el('span.number', String(node.steps_before + 1)) : node.end > node.index + 1 ? twisty : el('span.twisty'),
                 cut(node.isStep ? 'code.accent' : 'code.strong', (node.loops ? '↳ ' : '') + node.text),
                 cut('code.faint.rest', remark),
                 node.fallback > 0 && el('span.pill.warn', 'fallback'),
                 node.breaches.length > 0 && cut('pill.bad', 'breaks ' + (node.breaches.length > 1 ? node.breaches.length : node.breaches[0].preference.text)),
                 node.alternatives?.length > 0 && el('span.pill', counted(node.alternatives.length, 'other way')));
  row.style.paddingLeft = 8 + 16 * Math.min(node.indent, MOST_INDENT) + 'px';
  return row;
}).selectable(() => selected, select);

treeList.element.addEventListener('keydown', event => {
  if (event.key === 'ArrowRight') fold(selected, false);
  if (event.key !== 'ArrowLeft') return;
  if (!selected.isStep && !selected.folded) fold(selected, true); else select(selected.parent ?? selected);
});

function showTree() {
  const visible = [];
  for (let at = 0; at < tree.length; at = tree[at].folded ? tree[at].end : at + 1) visible.push(tree[at]);
  treeList.show(visible);
}

/** @param {object} node @param {boolean} folded */
function fold(node, folded) {
  node.folded = folded;
  showTree();
}

/** @param {boolean} folded */
function foldAll(folded) {
  for (const node of tree) node.folded = folded && node.parent !== undefined;
  showTree();
}

/** @param {string} words */
function findNext(words) {
  const matches = tree.filter(node => (node.text + ' ' + (node.method_text ?? '')).toLowerCase().includes(words.toLowerCase()));
  if (matches.length > 0) select(matches.find(node => node.index > selected.index) ?? matches[0]);
}

// The selected task

const detailTitle = el('h2');
const detailBody = el('div.body');

function showDetail() {
  const node = selected;
  detailTitle.replaceChildren(node.isStep ? `Step ${node.steps_before + 1}: ` : 'Chosen: ', el('code', node.method_text ?? node.text));
  const parts = [];
  if (node.cost > 0) parts.push(el('p', `It costs ${node.cost}.`));
  if (node.isStep) {
    const {changes} = steps[node.steps_before];
    parts.push(el('h3', 'What it changes'), el('div', ...changes.slice(0, 200).map(change => el('p.code', changeText(change)))));
    if (changes.length === 0 || changes.length > 200) parts.push(el('p.faint', changes.length ? 'The state shows the rest.' : 'Nothing.'));
  } else {
    parts.push(el('h3', 'Why the others lost'));
    for (const other of node.alternatives) {
      parts.push(el('div.item', el('div.head', el('span.code', other.method_text), verdictPill(other.verdict)),
                    prose('p', sentence('It ' + other.reason)), ...other.details.map(detail => prose('p.faint', detail))));
    }
    if (!node.all_examined) parts.push(el('p.warn', 'A limit came before all others were examined.'));
    else if (node.alternatives.length === 0) parts.push(el('p.faint', 'There is no other way to do it.'));
  }
  if (node.breaches.length > 0) parts.push(el('h3', 'Preferences that break here'));
  for (const {preference, breach} of node.breaches.slice(0, MOST_BREACHES)) {
    const price = el('span.pill.bad', preference.hard ? 'required' : `+${breach.penalty}`);
    parts.push(el('div.item', el('div.head', el('span.code', preference.text), price), el('p.code', preference.form),
                  prose('p.faint', sentence(breach.reason))));
  }
  if (node.breaches.length > MOST_BREACHES) parts.push(el('p.faint', `And ${node.breaches.length - MOST_BREACHES} more.`));
  detailBody.replaceChildren(...parts);
}

// The state

const stateTitle = el('h2');
const stateFilter = control('input', {type: 'search', placeholder: 'Filter', ariaLabel: 'Filter the state', oninput: showState});
const stateList = new List(cell => {
  const last = cell.changes[countWhile(cell.changes, change => change.step <= stepsDone()) - 1];
  const isFresh = selected?.isStep && last?.step === stepsDone();
  return el(isFresh ? 'div.row.changed' : 'div.row', cut('code.rest', cell.name),
            cut('code.value', (isFresh ? valueText(last.from) + ' → ' : '') + valueText(last ? last.to : cell.first)));
});

function showState() {
  stateTitle.textContent = stepsDone() === 0 ? 'State at the start' : `State after step ${stepsDone()}`;
  stateList.show(cells.filter(cell => cell.name.toLowerCase().includes(stateFilter.value.toLowerCase())));
}

// The preferences along the plan

/** Where a moment lies, in steps. What a step itself causes lies in its middle. @param {object} moment */
const placeOf = moment => tree[moment.node]?.isStep ? tree[moment.node].steps_before + 0.5 : moment.steps_before;

/** @param {object} preference @returns {Lane} */
function preferenceLane(preference) {
  const {kept, hard, met, breaches} = preference;
  const weight = hard ? 'required' : 'weight ' + preference.weight;
  return {
    breaches,
    label: [cut('code.strong', preference.text), control('span.cut.code.faint', {title: `${preference.form} (${weight})`}, preference.form)],
    end: () => el(kept ? 'span.pill.good' : 'span.pill.bad', kept ? 'kept' : hard ? 'broken' : `+${preference.penalty.toLocaleString('en')}`),
    paint(track) {
      const length = Math.max(steps.length, 1);
      track.band(0, length, 'line', 2);
      if (kept) track.band(met ? placeOf(met) : 0, length, 'good', 2);
      if (met) track.mark(placeOf(met), 'good');
      if (!kept) track.band(placeOf(breaches[0]), length, 'bad', 2);
      let drawn = -Infinity;
      for (const at of breaches.map(placeOf)) {
        if (track.x(at) - drawn < 2) continue;
        drawn = track.x(at);
        track.mark(at, 'bad');
      }
    },
  };
}

/** @type {Lane} */
const stepLane = {
  label: [el('span.faint', 'Steps')],
  paint(track) {
    if (track.x(1) - track.x(0) < 30) return track.ruler();
    for (let at = Math.floor(track.from); at < Math.min(track.to, steps.length); ++at) track.box(at, at + 1, 'accent', steps[at].text);
  },
};

const timeline = new Timeline(steps.length, 7, (at, lane) => {
  const near = lane.breaches?.find(breach => Math.abs(placeOf(breach) - at) < (timeline.to - timeline.from) / 100);
  select(near?.place ?? stepNodes[Math.min(Math.floor(at), steps.length - 1)] ?? tree[0]);
});
const slider = control('input', {type: 'range', min: 0, max: steps.length, value: 0, ariaLabel: 'Step'});
slider.oninput = () => select(stepNodes[slider.valueAsNumber - 1] ?? tree[0]);

/** @param {object} node */
function select(node) {
  selected = node;
  for (let outer = node.parent; outer; outer = outer.parent) outer.folded = false;
  showTree();
  treeList.reveal(node);
  showDetail();
  showState();
  slider.value = String(stepsDone());
  timeline.point(node.steps_before, node.isStep ? node.steps_before + 1 : node.steps_before);
}

addSummary();
const stateCard = card('state', [stateTitle, stateFilter], stateList.element,
                       !data.state_is_whole && el('p.body.faint', 'Large tables are shown only in part.'));
if (data.queries) document.body.append(queriesCard());
if (tree.length === 0) {
  document.body.style.cssText = '--columns: 1fr';
  document.body.append(el('div.columns', stateCard));
  showState();
} else {
  document.body.style.cssText = '--columns: 10fr 8fr 7fr; --label: min(34vw, 440px)';
  const find = control('input', {type: 'search', placeholder: 'Find ↵', ariaLabel: 'Find a task'});
  find.onkeydown = event => event.key === 'Enter' ? findNext(find.value) : undefined;
  const treeBar = [el('h2', 'Decomposition'), find, control('button', {onclick: () => foldAll(true)}, 'Collapse'),
                   control('button', {onclick: () => foldAll(false)}, 'Expand')];
  document.body.append(
      timeline.card('preferences', 'Preferences along the plan', slider),
      el('div.columns', card('tree', treeBar, treeList.element), card('detail', [detailTitle], detailBody), stateCard));
  const worstFirst = [...preferences].sort((a, b) => a.kept - b.kept || b.hard - a.hard || b.penalty - a.penalty);
  timeline.show([stepLane, ...worstFirst.map(preferenceLane)]);
  select(tree.find(node => node.alternatives?.length > 0) ?? tree[0]);
}
