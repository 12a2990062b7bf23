'use strict';
// What both reports are made of. Data only ever becomes text nodes, so no name can act as markup.

const data = JSON.parse(document.getElementById('data').textContent);
const ROW = 26;

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string | number | boolean | null | Array} value @returns {string} */
const valueText = value => Array.isArray(value) ? `[${value.map(valueText).join(', ')}]` :
                           value === null ? 'none' : value === '' ? '""' : String(value);
/** @param {string} text */
const sentence = text => text[0].toUpperCase() + text.slice(1) + (text.endsWith('.') ? '' : '.');

/** @param {string} selector a tag with classes, as in 'span.pill.good' @param {...Child} children */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.').filter(Boolean);
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter(child => child));
  return element;
}

/** @param {string} selector @param {object} properties @param {...Child} children */
function control(selector, properties, ...children) {
  return Object.assign(el(selector, ...children), properties);
}

/** Text that is cut at the edge, and whole in its tooltip. @param {string} classes @param {string} text */
function cut(classes, text) {
  return control('span.cut.' + classes, {title: text}, text);
}

/** A sentence with the domain's words between backticks. @param {string} selector @param {string} sentence */
function prose(selector, sentence) {
  const parts = sentence.split(/`((?:"(?:[^"\\]|\\.)*"|[^`"])*)`/);
  return el(selector, ...parts.map((part, at) => at % 2 ? el('code', part) : part));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} title @param {Child[]} beside @param {[string, string | number][]} figures */
function addHeader(title, beside, figures) {
  document.title = title + ' – Dandori';
  const shown = figures.map(([name, value]) => el('div.figure', el('b', value.toLocaleString('en')), name));
  document.body.append(el('header', el('h1', title), ...beside, el('div.figures', ...shown)));
}

/** @param {string} id @param {string} tone @param {Child} title @param {string[]} sentences */
function addCallout(id, tone, title, sentences) {
  const body = el('div.body', title, ...sentences.map(sentence => prose('p', sentence)));
  document.body.append(control('section.card.callout.is-' + tone, {id}, body));
}

/** @param {string} id @param {Child[]} bar @param {...Child} contents */
function card(id, bar, ...contents) {
  return control('section.card', {id}, el('div.bar', ...bar), ...contents);
}

/** How many items at the start of a sorted list pass the test. @template T @param {T[]} items @param {(item: T) => boolean} test */
function countWhile(items, test) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1; else high = middle;
  }
  return low;
}

/** Only the rows in sight exist, so the length of a list costs nothing. @template T */
class List {
  // Browsers cap an element's height, so a longer list scrolls faster than its bar.
  static MOST_HEIGHT = 8e6;

  /** @param {(item: T) => HTMLElement} makeRow */
  constructor(makeRow) {
    this.makeRow = makeRow;
    /** @type {T[]} */
    this.items = [];
    this.inner = el('div');
    this.element = control('div.list', {onscroll: () => this.draw()}, this.inner);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** Lets a click or a key choose a row. @param {() => T} current @param {(item: T) => void} choose */
  selectable(current, choose) {
    Object.assign(this, {current, choose});
    this.element.tabIndex = 0;
    this.element.addEventListener('keydown', event => {
      const page = Math.floor(this.element.clientHeight / ROW);
      const move = {ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity}[event.key];
      if (move === undefined || this.items.length === 0) return;
      event.preventDefault();
      choose(this.items[Math.max(0, Math.min(this.items.length - 1, this.items.indexOf(current()) + move))]);
    });
    return this;
  }

  /** @param {T[]} items */
  show(items) {
    this.items = items;
    this.inner.style.height = Math.min(items.length * ROW, List.MOST_HEIGHT) + 'px';
    this.draw();
  }

  get speed() {
    const [whole, sight] = [this.items.length * ROW, this.element.clientHeight];
    return whole <= List.MOST_HEIGHT ? 1 : (whole - sight) / (List.MOST_HEIGHT - sight);
  }

  /** @param {T} item */
  reveal(item) {
    const top = this.items.indexOf(item) * ROW;
    const [first, sight] = [this.element.scrollTop * this.speed, this.element.clientHeight];
    if (top >= 0 && (top < first || top + ROW > first + sight)) this.element.scrollTop = (top - sight / 2) / this.speed;
    this.draw();
  }

  draw() {
    const {scrollTop, clientHeight} = this.element;
    const offset = scrollTop * this.speed;
    const first = Math.max(0, Math.floor(offset / ROW) - 4);
    const rows = this.items.slice(first, Math.ceil((offset + clientHeight) / ROW) + 4).map((item, at) => {
      const row = this.makeRow(item);
      row.style.cssText += `top: ${(first + at) * ROW - offset + scrollTop}px; height: ${ROW}px`;
      row.classList.toggle('selected', this.current?.() === item);
      if (this.choose) row.onclick = () => { this.choose(item); this.element.focus(); };
      return row;
    });
    this.inner.replaceChildren(...rows);
    for (const row of rows) row.paint?.();
  }
}

/** One lane's canvas, in units of steps or ticks. */
class Track {
  /** @param {HTMLCanvasElement} canvas @param {number} from @param {number} to */
  constructor(canvas, from, to) {
    Object.assign(this, {from, to, width: canvas.clientWidth, style: getComputedStyle(canvas), colours: {}});
    canvas.width = this.width * devicePixelRatio;
    canvas.height = ROW * devicePixelRatio;
    this.pen = canvas.getContext('2d');
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = '11.5px ' + this.style.getPropertyValue('--code');
    this.pen.textBaseline = 'middle';
  }

  static MARGIN = 7;
  /** @param {number} at */
  x(at) { return Track.MARGIN + (at - this.from) / (this.to - this.from) * (this.width - 2 * Track.MARGIN); }
  /** @param {string} colour the name of one in the style sheet */
  use(colour) { this.pen.fillStyle = this.colours[colour] ??= this.style.getPropertyValue('--' + colour); }

  /** @param {number} from @param {number} to @param {string} colour @param {number} height @param {number} top */
  band(from, to, colour, height, top = (ROW - height) / 2) {
    this.use(colour);
    this.pen.fillRect(this.x(from), top, Math.max(1, this.x(to) - this.x(from)), height);
  }

  /** @param {string} text @param {number} left @param {number} right @param {string} colour */
  label(text, left, right, colour) {
    if (right - left < 7) return;
    const letters = [...text.slice(0, 200)];
    const start = count => count < letters.length ? letters.slice(0, count).join('') + '…' : letters.join('');
    const fitting = countWhile(letters.map((_, at) => at + 1), count => this.pen.measureText(start(count)).width <= right - left);
    this.use(colour);
    if (fitting >= Math.min(letters.length, 4)) this.pen.fillText(start(fitting), left, ROW / 2 + 1);
  }

  /** @param {number} from @param {number} to @param {string} tone @param {string} text */
  box(from, to, tone, text) {
    if (to < this.from || from > this.to) return;
    const [left, right] = [Math.max(this.x(from), 0), Math.min(this.x(to), this.width)];
    const isNarrow = right - left < 5;
    this.use(isNarrow ? tone : tone + '-wash');
    this.pen.fillRect(left, 3, Math.max(isNarrow ? 1.5 : 0, right - left - 2), ROW - 6);
    if (isNarrow) return;
    this.use(tone);
    this.pen.fillRect(left, 3, 2, ROW - 6);
    this.label(text, left + 5, right - 3, 'ink');
  }

  /** @param {number} at @param {string} colour */
  mark(at, colour) {
    this.use(colour);
    this.pen.beginPath();
    this.pen.arc(this.x(at), ROW / 2, 4.5, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** Round numbers along the lane. */
  ruler() {
    const least = Math.max(1, (this.to - this.from) * 80 / this.width);
    const stride = [1, 2, 5, 10].map(lead => lead * 10 ** Math.floor(Math.log10(least))).find(each => each >= least);
    for (let at = Math.ceil(this.from / stride) * stride; at <= this.to; at += stride) {
      this.band(at, at, 'faint', 12);
      this.label(at.toLocaleString('en'), this.x(at) + 4, this.width, 'faint');
    }
  }
}

/** @typedef {{label: Child[], end?: () => Child, paint: (track: Track) => void}} Lane */

/** Lanes over one stretch of steps or ticks, which can be zoomed, with a cursor. */
class Timeline {
  /** @param {number} length @param {number} mostRows @param {(at: number, lane: Lane) => void} choose */
  constructor(length, mostRows, choose) {
    Object.assign(this, {length: Math.max(length, 1), mostRows, choose, from: 0, cursor: [0, 0]});
    this.to = this.length;
    /** @type {List<Lane>} */
    this.list = new List(lane => this.makeRow(lane));
    this.element = this.list.element;
    this.element.classList.add('lanes');
    matchMedia('(prefers-color-scheme: dark)').onchange = () => this.list.draw();
  }

  /** @param {string} id @param {string} title @param {HTMLInputElement} slider */
  card(id, title, slider) {
    const zoom = (text, ariaLabel, factor) => control('button', {ariaLabel, title: ariaLabel, onclick: () => this.zoom(factor)}, text);
    const buttons = el('div.lane-end', zoom('+', 'Zoom in', 1 / 4), zoom('−', 'Zoom out', 4));
    return control('section.card', {id}, el('div.bar.lanes-bar', el('h2', title), slider, buttons), this.element);
  }

  /** @param {Lane[]} lanes */
  show(lanes) {
    this.element.style.height = Math.min(lanes.length, this.mostRows + 0.5) * ROW + 'px';
    this.list.show(lanes);
  }

  /** @param {number} factor */
  zoom(factor) {
    const span = Math.min(this.length, Math.max(4, (this.to - this.from) * factor));
    this.from = Math.max(0, Math.min(this.length - span, this.cursor[0] - span / 2));
    this.to = this.from + span;
    this.list.draw();
  }

  /** @param {number} from @param {number} to */
  point(from, to) {
    this.cursor = [from, to];
    if (to <= this.from || from >= this.to) this.zoom(1); else this.list.draw();
  }

  /** @param {Lane} lane */
  makeRow(lane) {
    const canvas = el('canvas');
    canvas.onclick = event => {
      const share = (event.offsetX - Track.MARGIN) / (canvas.clientWidth - 2 * Track.MARGIN);
      this.choose(Math.max(0, Math.min(this.length, this.from + share * (this.to - this.from))), lane);
    };
    const paint = () => {
      const track = new Track(canvas, this.from, this.to);
      lane.paint(track);
      track.pen.globalAlpha = 0.1;
      track.band(...this.cursor, 'ink', ROW);
      track.pen.globalAlpha = 0.7;
      track.band(this.cursor[0], this.cursor[0], 'ink', ROW);
    };
    return control('div.row', {paint}, el('div.lane-label', ...lane.label), canvas, el('div.lane-end', lane.end?.()));
  }
}
