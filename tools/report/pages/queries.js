// The card of `explain`'s page on queries: one option's items in a table, and their places as seen from above.

/** @param {number} number */
const rounded = number => Number(number.toFixed(3));

/** @param {string} selector a tag with classes @param {object} attributes @param {...(Node | string)} children */
function shape(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** A better item is larger as well as stronger, and a removed one is a cross, so nothing depends on colour. */
class ItemMap {
  static SIZE = 320;
  static MARGIN = 26;

  /** @param {object[]} items those with a `place` @param {object[]} landmarks @param {(item: object) => void} choose */
  constructor(items, landmarks, choose) {
    this.fit([...items.map(item => item.place), ...landmarks.map(landmark => landmark.position)]);
    const left = items.filter(item => item.rank !== undefined);
    this.worst = left.reduce((least, item) => Math.min(least, item.total), Infinity);
    this.best = left.reduce((most, item) => Math.max(most, item.total), -Infinity);
    this.radius = Math.max(2, Math.min(9, this.spacingOf(items) * 0.48));
    this.cursor = shape('rect.cursor', {});
    const marks = items.map(item => Object.assign(this.markOf(item), {onclick: () => choose(item)}));
    const size = ItemMap.SIZE;
    this.element = shape('svg', {viewBox: `0 0 ${size} ${size}`, role: 'img', 'aria-label': 'The items from above'},
                         ...marks, ...landmarks.map(landmark => this.landmarkOf(landmark)),
                         ...left.filter(item => item.fate === 'taken').map(item => this.ringOf(item)), this.cursor, this.scaleBar());
  }

  /** With y up, z runs down the page, as in a state file's map. @param {number[]} place */
  static flat([x, y, z]) { return data.up === 'z' ? [x, -y] : [x, z]; }

  /** @param {number[][]} places */
  fit(places) {
    const flat = places.map(ItemMap.flat);
    const [least, most] = [Math.min, Math.max].map(pick => [0, 1].map(axis => flat.reduce((far, each) => pick(far, each[axis]), flat[0][axis])));
    this.middle = least.map((low, axis) => (low + most[axis]) / 2);
    this.scale = (ItemMap.SIZE - 2 * ItemMap.MARGIN) / (Math.max(most[0] - least[0], most[1] - least[1]) || 1);
  }

  /** @param {number[]} place */
  point(place) { return ItemMap.flat(place).map((along, axis) => ItemMap.SIZE / 2 + (along - this.middle[axis]) * this.scale); }

  /** On the page. A source lists neighbours one after another. @param {object[]} items */
  spacingOf(items) {
    const points = items.map(item => this.point(item.place));
    const gaps = points.slice(1).map(([x, y], at) => Math.hypot(x - points[at][0], y - points[at][1])).filter(gap => gap > 0);
    return gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? Infinity;
  }

  /** @param {object} item */
  markOf(item) {
    const [x, y] = this.point(item.place);
    const title = shape('title', {}, [valueText(item.item), item.rank && `rank ${item.rank}, total ${rounded(item.total)}`, item.reason].filter(Boolean).join('\n'));
    const arm = this.radius * 0.4;
    if (item.rank === undefined) return shape('path.removed', {d: `M${x - arm},${y - arm}l${2 * arm},${2 * arm}m0,${-2 * arm}l${-2 * arm},${2 * arm}`}, title);
    const share = this.best > this.worst ? (item.total - this.worst) / (this.best - this.worst) : 1;
    return shape('circle.scored', {cx: x, cy: y, r: this.radius * (0.35 + 0.65 * share), 'fill-opacity': 0.15 + 0.85 * share}, title);
  }

  /** @param {object} item */
  ringOf(item) {
    const [x, y] = this.point(item.place);
    const r = this.radius + 2.5;
    return shape(item.in_plan ? 'g.taken.in-plan' : 'g.taken', {}, shape('circle', {cx: x, cy: y, r}),
                 shape('text', {x: x + r, y: y - r * 0.7}, (item.in_plan ? '★' : '') + item.rank));
  }

  /** @param {{name: string, position: number[]}} landmark */
  landmarkOf({name, position}) {
    const [x, y] = this.point(position);
    return shape('g.landmark', {}, shape('path', {d: `M${x},${y - 6}l6,11h-12z`}), shape('text', {x, y: y + 17, 'text-anchor': 'middle'}, name));
  }

  scaleBar() {
    const length = 10 ** Math.floor(Math.log10(100 / this.scale));
    const [y, right] = [ItemMap.SIZE - 6, 6 + length * this.scale];
    return shape('g.scale', {}, shape('path', {d: `M6,${y - 4}V${y}H${right}v-4`}), shape('text', {x: right + 4, y}, String(Number(length.toPrecision(1)))),
                 shape('text', {x: ItemMap.SIZE - 6, y, 'text-anchor': 'end'}, data.up === 'z' ? 'x →, y ↑' : 'x →, z ↓'));
  }

  legend() {
    const range = this.best >= this.worst ? `● larger is better, from ${rounded(this.worst)} to ${rounded(this.best)}` : '';
    return el('p.legend.faint', ...[range, '◯ taken, with its rank', '★ in the plan', '× removed'].map(part => part && el('span', part)));
  }

  /** @param {object | undefined} item */
  show(item) {
    const [x, y] = item?.place ? this.point(item.place) : [-100, -100];
    const half = this.radius + 5;
    for (const [name, value] of Object.entries({x: x - half, y: y - half, width: 2 * half, height: 2 * half})) this.cursor.setAttribute(name, value);
  }
}

/** A click on a heading sorts by that column, and another turns the order round. Removed items have no numbers, and stay last. */
class ItemTable {
  /** @param {object} option @param {(item: object) => void} choose */
  constructor(option, choose) {
    const number = (name, title, key) => ({name, title, key, classes: 'cell', sign: -1, text: item => String(rounded(key(item)))});
    const short = value => Array.isArray(value) ? value.map(rounded) : value;
    this.columns = [
      {...number('rank', 'rank', item => item.rank), sign: 1},
      {name: 'item', title: 'in the order of the source', key: item => item.index, classes: 'item-cell', sign: 1, text: item => valueText(short(item.item))},
      ...option.criteria.map((criterion, at) => number(`#${at + 1}`, criterion.text, item => item.scores && item.scores[at] * criterion.weight)),
      number('total', 'total', item => item.total),
      {name: 'outcome', title: 'outcome', key: item => item.reason, classes: 'outcome', sign: 1, text: item => item.reason.replaceAll('`', '')},
    ];
    this.items = option.items;
    this.list = new List(item => el('div.row' + (item.fate === 'taken' ? '.strong' : item.fate === 'removed' ? '.faint' : ''),
                                    ...this.columns.map(column => cut('code.' + column.classes, column.key(item) === undefined ? '' : column.text(item)))));
    this.list.selectable(() => this.selected, choose);
    this.heading = el('div.heading');
    this.element = el('div.items', el('div', this.heading, this.list.element));
    this.sortBy(this.columns[0]);
  }

  /** @param {object} column */
  sortBy(column) {
    this.sign = column === this.sorted ? -this.sign : column.sign;
    this.sorted = column;
    this.heading.replaceChildren(...this.columns.map(each => control('button.' + each.classes, {title: each.title, onclick: () => this.sortBy(each)},
                                                                     each.name + (each !== column ? '' : this.sign > 0 ? ' ▴' : ' ▾'))));
    const order = (a, b) => (a === undefined) - (b === undefined) || this.sign * ((a > b) - (a < b));
    this.list.show([...this.items].sort((a, b) => order(column.key(a), column.key(b))));
  }

  /** @param {object} item */
  show(item) {
    this.selected = item;
    this.list.reveal(item);
  }
}

/** @param {object} query @param {object} option one that has items */
function itemViews(query, option) {
  option.items.forEach((item, index) => Object.assign(item, {index, place: Array.isArray(item.item) ? item.item : item.position}));
  const choose = item => { table.show(item); map?.show(item); };
  const table = new ItemTable(option, choose);
  const placed = option.items.filter(item => item.place);
  const map = placed.length > 0 ? new ItemMap(placed, query.landmarks, choose) : undefined;
  return [table.element, map && el('div.map', map.element, map.legend())].filter(Boolean);
}

/** @param {object} query @param {object} shown the option whose items are shown @param {(option: object) => void} choose */
function queryStory(query, shown, choose) {
  const story = el('div.body', prose('p', query.reason + '.'));
  for (const pick of query.picks.slice(0, 30)) {
    story.append(el('div.item', prose('p', pick.reason + '.'), ...pick.details.map(detail => prose('p.faint', sentence(detail)))));
  }
  for (const option of query.options) {
    const button = query.options.length > 1 && option.items?.length > 0 &&
                   control('button', {ariaPressed: option === shown, onclick: () => choose(option)}, 'Items');
    const criteria = option !== shown ? [] : option.criteria.map(({text, weight}, at) => `#${at + 1} is \`${text}${weight === 1 ? '' : ' weight ' + weight}\``);
    story.append(el('div.item', el('div.head.plain', prose('p', option.reason + '.'), button), ...[...option.details, ...criteria].map(line => prose('p.faint', line))));
  }
  if (data.queries_left_out > 0) story.append(el('p.warn', `A limit came before ${data.queries_left_out} more queries.`));
  return story;
}

function queriesCard() {
  const contents = el('div.query');
  const show = (query, option = query.options.findLast(each => each.items?.length > 0)) =>
    contents.replaceChildren(queryStory(query, option, other => show(query, other)), ...option ? itemViews(query, option) : []);
  const menu = control('select', {ariaLabel: 'Query', onchange: () => show(data.queries[menu.selectedIndex])},
                       ...data.queries.map(query => el('option', (query.stage_of === undefined ? '' : '↳ ') + query.text)));
  show(data.queries[0]);
  return card('queries', [el('h2', 'Queries'), menu], contents);
}

