// The page of `run`: one agent at a time, with what the scenario did to all.

const {events, scores, agents} = data;
const GROUPS = {
  goal_start: 'Goals', goal_end: 'Goals', plan: 'Plans', no_plan: 'Plans', action_start: 'Actions', action_end: 'Actions',
  hold: 'Actions', release: 'Actions', received: 'Mail', dropped: 'Mail',
  set: 'Scenario', note: 'Scenario', fault: 'Scenario',
};
const ENDINGS = {success: 'good', failure: 'bad', aborted: 'warn'};
const MOST_STEPS = 500;

/** @param {object} event */
function toneOf(event) {
  if (event.event === 'no_plan' || event.event === 'fault' || event.event === 'dropped') return 'bad';
  if (event.event === 'plan') return event.reason === 'start' ? 'accent' : 'warn';
  return ENDINGS[event.result] ?? (GROUPS[event.event] === 'Scenario' ? 'faint' : 'accent');
}

/** Pairs starts with their ends. What still runs lasts to the last tick. @param {object[]} own @param {string} start @param {string} end */
function spansOf(own, start, end) {
  const spans = [];
  const open = new Map();
  for (const event of own) {
    if (event.event === start) {
      spans.push({name: event.subject, from: event.tick, to: data.ticks, tone: 'accent'});
      open.set(event.subject, [...open.get(event.subject) ?? [], spans.at(-1)]);
    } else if (event.event === end) {
      Object.assign(open.get(event.subject)?.shift() ?? {}, {to: event.tick, tone: toneOf(event)});
    }
  }
  return spans;
}

/** @param {number} agent */
function viewOf(agent) {
  const own = events.filter(event => event.agent === agent || event.agent === null);
  const samples = scores.filter(sample => sample.agent === agent);
  const goals = new Map();
  const goal = name => goals.get(name) ?? goals.set(name, {name, spans: [], points: []}).get(name);
  for (const span of spansOf(own, 'goal_start', 'goal_end')) goal(span.name).spans.push(span);
  let highest = 0;
  samples.forEach((sample, at) => {
    for (const {goal: name, score} of sample.goals) {
      goal(name).points.push({from: sample.tick, to: samples[at + 1]?.tick ?? data.ticks, score});
      highest = Math.max(highest, score);
    }
  });
  const plans = own.filter(event => GROUPS[event.event] === 'Plans');
  return {own, samples, plans, highest, goals: [...goals.values()], actions: spansOf(own, 'action_start', 'action_end'),
          holds: spansOf(own, 'hold', 'release')};
}

let view = viewOf(0);
let tick = 0;
let selected;
const hidden = new Set();
const scoresNow = () => view.samples[countWhile(view.samples, sample => sample.tick <= tick) - 1]?.goals ?? [];
/** @param {number} score */
const scoreText = score => String(Number(score.toPrecision(3)));

// The timeline

/** Its score over time, under a bar while it runs. @param {object} goal @returns {Lane} */
function goalLane(goal) {
  return {
    label: [cut('code.strong', goal.name)],
    end: () => el('span.code.faint', scoreText(scoresNow().find(each => each.goal === goal.name)?.score ?? 0)),
    paint(track) {
      track.band(0, data.ticks, 'line', 1, ROW - 3);
      for (const {from, to, score} of goal.points) {
        const height = view.highest > 0 ? Math.max(0, score) / view.highest * (ROW - 10) : 0;
        track.band(from, to, 'line', height, ROW - 6 - height);
        track.band(from, to, 'faint', 1, ROW - 6 - height);
      }
      for (const span of goal.spans) track.band(span.from, span.to, span.tone === 'bad' ? 'bad' : 'accent', 4, ROW - 6);
    },
  };
}

/** @param {string} title @param {object[]} marked @param {(event: object) => string} textOf @returns {Lane} */
function markLane(title, marked, textOf) {
  return {
    marked,
    label: [el('span.faint', title)],
    paint(track) {
      marked.forEach((event, at) => {
        if (event.tick < track.from || event.tick > track.to) return;
        track.mark(event.tick, toneOf(event));
        track.label(textOf(event), track.x(event.tick) + 8, track.x(Math.min(marked[at + 1]?.tick ?? Infinity, track.to)) - 6, 'ink');
      });
    },
  };
}

/** As many lanes as there are spans at once. @param {string} title @param {object[]} spans @returns {Lane[]} */
function spanLanes(title, spans) {
  const rows = [[]];
  for (const span of spans) {
    const free = rows.find(row => !(row.at(-1)?.to > span.from));
    if (free) free.push(span); else rows.push([span]);
  }
  return rows.map((row, at) => ({
    label: [at === 0 && el('span.faint', title)],
    paint: track => row.forEach(span => track.box(span.from, span.to, span.tone, span.name)),
  }));
}

const timeline = new Timeline(data.ticks, 13, (at, lane) => {
  const near = lane.marked?.find(event => Math.abs(event.tick - at) < (timeline.to - timeline.from) / 100);
  if (near) select(near); else goTo(Math.min(Math.floor(at), Math.max(data.ticks - 1, 0)));
});
const slider = control('input', {type: 'range', min: 0, max: Math.max(data.ticks - 1, 0), value: 0, ariaLabel: 'Tick'});
slider.oninput = () => goTo(slider.valueAsNumber);

// The events

const filter = control('input', {type: 'search', placeholder: 'Filter', ariaLabel: 'Filter the events', oninput: showEvents});
const eventList = new List(event => {
  const [verb] = event.text.split(' ', 1);
  const row = el('div.row', el('span.number', String(event.tick)), el('span.pill.' + toneOf(event), verb),
                 cut('code.rest', event.text.slice(verb.length).trim()));
  row.firstChild.style.width = String(data.ticks).length + 'ch';
  row.children[1].style.cssText = 'width: 60px; text-align: center';
  return row;
}).selectable(() => selected, select);

function showEvents() {
  const words = filter.value.toLowerCase();
  eventList.show(view.own.filter(event => !hidden.has(GROUPS[event.event]) && event.text.toLowerCase().includes(words)));
}

const hasMail = events.some(event => GROUPS[event.event] === 'Mail');
const groupButtons = [...new Set(Object.values(GROUPS))].filter(group => group !== 'Mail' || hasMail).map(group => control('button', {
  ariaPressed: true,
  onclick() {
    if (!hidden.delete(group)) hidden.add(group);
    this.ariaPressed = !hidden.has(group);
    showEvents();
  },
}, group));

// The present tick

const scoreTitle = el('h2');
const scoreList = new List(goal => {
  const fill = el('div');
  fill.style.width = 100 * goal.score / view.highest + '%';
  return el('div.row', cut(goal.running ? 'code.strong.rest' : 'code.rest', goal.goal),
            goal.running ? el('span.pill.accent', 'runs') : goal.resting && el('span.pill', 'rests'),
            el(goal.running ? 'div.meter.accent' : 'div.meter.faint', fill), el('span.code.score', scoreText(goal.score)));
});
const planBody = el('div.body');

function showPlan() {
  const latest = view.plans.includes(selected) && selected.tick === tick ? selected :
      view.plans[countWhile(view.plans, event => event.tick <= tick) - 1];
  if (!latest) return planBody.replaceChildren(el('p.faint', 'Nothing has been planned yet.'));
  const why = el('span.pill.' + toneOf(latest), latest.event === 'no_plan' ? 'no plan' : latest.reason === 'start' ? 'plan' : 'replan');
  const parts = [el('p', el('code', latest.subject), ` at tick ${latest.tick} `, why), latest.why && el('p', 'Why: ' + latest.why + '.')];
  if (latest.event === 'plan') {
    parts.push(el('p.faint', `${counted(latest.steps.length, 'step')}, ${latest.score}`),
               el('ol.code', ...latest.steps.slice(0, MOST_STEPS).map(step => el('li', step))),
               latest.steps.length > MOST_STEPS && el('p.faint', `And ${latest.steps.length - MOST_STEPS} more.`));
  }
  planBody.replaceChildren(...parts.filter(part => part));
}

/** @param {number} at @param {object} [event] */
function goTo(at, event) {
  tick = at;
  selected = event ?? eventList.items[countWhile(eventList.items, each => each.tick <= at) - 1];
  slider.value = String(tick);
  scoreTitle.textContent = `Scores at tick ${tick} (${Number((tick * data.dt).toPrecision(6))} s)`;
  scoreList.show(scoresNow());
  eventList.reveal(selected);
  showPlan();
  timeline.point(tick, tick + 1);
}

/** @param {object} event */
function select(event) {
  goTo(event.tick, event);
}

/** @param {number} agent */
function showAgent(agent) {
  view = viewOf(agent);
  const outside = view.own.filter(event => GROUPS[event.event] === 'Scenario');
  const arrivals = view.own.filter(event => GROUPS[event.event] === 'Mail');
  timeline.show([
    {label: [el('span.faint', 'Tick')], paint: track => track.ruler()},
    markLane('Scenario', outside, event => event.subject),
    ...arrivals.length === 0 ? [] : [markLane('Mail', arrivals, event => event.subject)],
    ...view.plans.length === 0 ? [] : [markLane('Plans', view.plans, event => event.event === 'no_plan' ? 'no plan' : event.why || event.subject)],
    ...spanLanes('Actions', view.actions),
    ...view.holds.length === 0 ? [] : spanLanes('Holds', view.holds),
    {label: [el('span.faint', 'Goals')], paint: track => track.label('grey: its score; blue: it runs', track.x(track.from), track.width, 'faint')},
    ...view.goals.map(goalLane),
  ]);
  showEvents();
  goTo(tick);
}

const chooser = control('select', {ariaLabel: 'Agent', onchange: () => showAgent(chooser.selectedIndex)}, ...agents.map(name => el('option', name)));
const replans = events.filter(event => event.event === 'plan' && event.reason !== 'start').length;
const legend = [['succeeded', 'good'], ['failed', 'bad'], ['aborted, or a replan', 'warn']].map(([text, tone]) => el('span.pill.' + tone, text));
addHeader(agents.length === 1 ? agents[0] : counted(agents.length, 'agent'), [agents.length > 1 && chooser, ...legend],
          [['ticks', data.ticks], ['seconds', data.ticks * data.dt],
           ['actions', events.filter(event => event.event === 'action_start').length], ['replans', replans],
           ...[['rays', data.rays], ['paths', data.paths]].filter(([, count]) => count > 0)]);
const notes = [data.note, data.dropped].filter(note => note).map(note => note[0].toUpperCase() + note.slice(1) + '.');
if (notes.length > 0) addCallout('notes', 'warn', null, notes);
const hasBodies = data.bodies.length > 0;
const bodyList = new List(body => el('div.row', cut('code.strong', body.name), cut('code.rest', `${body.position} facing ${body.facing}`)));
document.body.style.cssText = `--columns: ${hasBodies ? '14fr 7fr 6fr 8fr' : '11fr 7fr 6fr'}; --label: min(24vw, 230px)`;
document.body.append(
    timeline.card('timeline', 'Timeline', slider),
    el('div.columns', card('events', [el('h2', 'Events'), ...groupButtons, filter], eventList.element),
       card('scores', [scoreTitle], scoreList.element), card('plan', [el('h2', 'Latest plan')], planBody),
       hasBodies && card('bodies', [el('h2', 'Bodies at the end')], bodyList.element)));
if (hasBodies) bodyList.show(data.bodies);
showAgent(0);
